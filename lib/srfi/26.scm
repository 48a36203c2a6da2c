;;; Procedures with some of their arguments filled in.

(define-syntax cut
  (syntax-rules ()
    ((_ first rest ...) (specialise later () () () first rest ...))))

(define-syntax cute
  (syntax-rules ()
    ((_ first rest ...) (specialise now () () () first rest ...))))

;; Works through the parts, gathering bindings to make at once, parameters, and the call.
(define-syntax specialise
  (syntax-rules (<> <...> now)
    ((_ when bindings parameters call) (let bindings (lambda parameters call)))
    ((_ when bindings (parameter ...) (f argument ...) <...>)
     (let bindings (lambda (parameter ... . more) (apply f argument ... more))))
    ((_ when bindings parameters call <...> part ...)
     (syntax-error "cut: expected <...> only at the end, after a procedure"))
    ((_ when bindings (parameter ...) (done ...) <> part ...)
     (specialise when bindings (parameter ... x) (done ... x) part ...))
    ((_ now (binding ...) parameters (done ...) expression part ...)
     (specialise now (binding ... (x expression)) parameters (done ... x) part ...))
    ((_ when bindings parameters (done ...) expression part ...)
     (specialise when bindings parameters (done ... expression) part ...))))
