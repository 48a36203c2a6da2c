;;; Binding multiple values.

(define-syntax receive
  (syntax-rules ()
    ((_ formals expression first rest ...)
     (let-values ((formals expression)) first rest ...))))
