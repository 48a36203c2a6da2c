;;; Assumptions, which are always checked.

(define-syntax assume
  (syntax-rules ()
    ((_ expression message ...)
     (or expression (error "assume: this is false:" 'expression message ...)))))
