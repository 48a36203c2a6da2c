;;; An `and` that binds the values that it tests.

(define-syntax and-let*
  (syntax-rules ()
    ((_ ()) #t)
    ((_ () body ...) (let () body ...))
    ((_ ((name expression))) (let ((name expression)) name))
    ((_ ((name expression) claw ...) body ...)
     (let ((name expression))
       (and name (and-let* (claw ...) body ...))))
    ((_ ((expression))) expression)
    ((_ ((expression) claw ...) body ...) (and expression (and-let* (claw ...) body ...)))
    ((_ ((part ...) claw ...) body ...)
     (syntax-error "and-let*: expected (name expression), (expression) or a name, got" (part ...)))
    ((_ (name claw ...) body ...) (and-let* ((name name) claw ...) body ...))))
