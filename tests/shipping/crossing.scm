;;; Compiled code and the code of eval call each other, in constant space and across continuations.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (scheme eval) (scheme write))

(define (evaluate expression) (eval expression (environment '(scheme base))))
(define (show x) (write x) (newline))

(define pong (evaluate '(lambda (ping n total) (ping (- n 1) (+ total 0.5)))))
(define (ping n total) (if (= n 0) total (pong ping n total)))
(show (ping 1000000 0)) ; out: 500000.0

(define spread (evaluate '(lambda (f) (list (f 1 2 3 4 5 6 7 8 9 10) (f 1)))))
(show (spread (lambda (a . rest) (apply + a rest)))) ; out: (55 1)

(define again #f)
(define turns 0)
(show ((evaluate '(lambda (f) (* 2 (f))))
       (lambda () (+ 1 (call/cc (lambda (k) (set! again k) 0)))))) ; out: 2
(set! turns (+ turns 1))
(when (= turns 1) (again 20)) ; out: 42

(show (guard (e ((error-object? e) 'caught))
        ((evaluate '(lambda (f) (+ 1 (f 5)))) car))) ; out: caught
