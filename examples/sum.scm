;;; The sum of the integers up to a million, both ways.
;;; Run it with --stats to see the stack that the first way needs.
; heavy
(import (scheme base) (scheme write))

;; A million additions wait at once. That is no error: the stack grows as far as --stack-limit.
(define (sum-to n)
  (if (= n 0)
      0
      (+ n (sum-to (- n 1)))))

;; With an accumulator, one frame serves however large n is.
(define (sum-onto n total)
  (if (= n 0)
      total
      (sum-onto (- n 1) (+ total n))))

(display (sum-to 1000000)) ; out: 500000500000
(newline)
(display (sum-onto 1000000 0)) ; out: 500000500000
(newline)
