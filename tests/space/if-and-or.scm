;;; The branches of if, and the last operand of and and or.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define (in-consequent n)
  (if (> n 0) (in-consequent (- n 1)) 'consequent))
(show (in-consequent turns)) ; out: consequent

(define (in-alternative n)
  (if (= n 0) 'alternative (in-alternative (- n 1))))
(show (in-alternative turns)) ; out: alternative

(define (in-and n)
  (if (= n 0) 'and (and (> n 0) n (in-and (- n 1)))))
(show (in-and turns)) ; out: and

(define (in-or n)
  (or (< n 0) (and (= n 0) 'or) (in-or (- n 1))))
(show (in-or turns)) ; out: or
