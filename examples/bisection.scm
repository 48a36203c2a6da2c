;;; The square root of 2, by bisection.
(import (scheme base) (scheme write))

;; Finds where f crosses zero, given that it is negative at low and positive at high. Either half
;; is searched by a tail call, so the procedure is a loop with two ways round.
(define (bisect f low high tolerance)
  (let ((middle (/ (+ low high) 2)))
    (cond ((< (- high low) tolerance) middle)
          ((negative? (f middle)) (bisect f middle high tolerance))
          (else (bisect f low middle tolerance)))))

(define (square-minus-two x)
  (- (* x x) 2))

(display (bisect square-minus-two 1.0 2.0 1e-15)) ; out: 1.4142135623730954
(newline)

;; Given exact numbers, the same procedure gives an exact fraction.
(display (bisect square-minus-two 1 2 1/1000)) ; out: 2897/2048
(newline)
