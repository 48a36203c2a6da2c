;; A file without an import has every standard name, and may assign its own copy of one.
(define (show x) (write x) (newline))
(define (second items) (cadr items))
(show (list (second '(1 2)) (char-upcase #\a) (exact->inexact 1/2))) ; out: (2 #\A 0.5)
(set! cadr car)
(show (second '(1 2))) ; out: 1

;; A change of macro does not hide a later definition from an earlier procedure.
(define (rest stream) (force (cdr stream)))
(define-syntax delay (syntax-rules () ((_ expression) (lambda () expression))))
(define (force thunk) (thunk))
(show (rest (cons 1 (delay 2)))) ; out: 2
