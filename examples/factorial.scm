;;; Factorial, with and without an accumulator.
(import (scheme base) (scheme write))

;; The multiplication waits for the recursive call, so each call keeps a frame.
(define (factorial n)
  (if (= n 0)
      1
      (* n (factorial (- n 1)))))

;; Here the product travels as an argument. Nothing is left to do after the call, which makes it a
;; tail call: a jump, with no frame.
(define (factorial-from n product)
  (if (= n 0)
      product
      (factorial-from (- n 1) (* n product))))

(define (show x)
  (display x)
  (newline))

(show (factorial 10)) ; out: 3628800
(show (factorial-from 10 1)) ; out: 3628800

;; Integers grow as large as they need to.
(show (factorial-from 30 1)) ; out: 265252859812191058636308480000000
(show (= (factorial 500) (factorial-from 500 1))) ; out: #t
