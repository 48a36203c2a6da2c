;;; Tail calls with more arguments than there are registers.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

;; Nineteen arguments rotate by one place a turn, and 1500000 = 7 (mod 19).
(define (rotate n a b c d e f g h i j k l m o p q r s t)
  (if (= n 0)
      (list a b c d e f g h i j k l m o p q r s t)
      (rotate (- n 1) b c d e f g h i j k l m o p q r s t a)))
(show (rotate turns 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18))
; out: (7 8 9 10 11 12 13 14 15 16 17 18 0 1 2 3 4 5 6)

;; The number of arguments grows and shrinks, and the callee is not known.
(define callees (vector #f))
(define (few n)
  (if (= n 0)
      'few
      ((vector-ref callees 0) n 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19)))
(define (many n a b c d e f g h i j k l m o p q r s t)
  (few (- n (- t s))))
(vector-set! callees 0 many)
(show (few turns)) ; out: few
