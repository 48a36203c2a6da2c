;; A mistake that a template makes is reported where the macro is used, and nothing runs.
(import (scheme base) (scheme write))
(display "never")
(define-syntax bind (syntax-rules () ((_ name) (let ((name)) name))))
(list (bind a))
; err: error-in-macro.scm:5:7: error: let: expected a binding (name expression), got (a)
; status: 1
