;;; Cycles of tail calls between known procedures, at the top level and inside a body.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define (my-even? n) (if (= n 0) #t (my-odd? (- n 1))))
(define (my-odd? n) (if (= n 0) #f (my-even? (- n 1))))
(show (my-even? (* 2 turns))) ; out: #t

(define (parity limit)
  (define (even n) (if (= n limit) 'even (odd (+ n 1))))
  (define (odd n) (if (= n limit) 'odd (even (+ n 1))))
  (even 0))
(show (parity (+ (* 2 turns) 1))) ; out: odd
