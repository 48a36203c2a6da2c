;;; Doubles come out the same to the last bit, whatever a C compiler might like to do with them.
(import (scheme base) (scheme inexact) (scheme write))

(define (show . items) (write items) (newline))
(define inputs (vector 0.1 10.0 -1.0 1e200 -0.0 +nan.0 2.0))
(define (input i) (vector-ref inputs i))

;; A fused multiply and add would leave a remainder.
(show (+ (* (input 0) (input 1)) (input 2))) ; out: (0.0)
;; These are too large and too small to be immediates.
(show (* (input 3) (input 6)) (/ (input 6) (input 3))) ; out: (2.0e+200 2.0e-200)
(show (- (input 4)) (abs (input 4)) (sqrt (input 6))) ; out: (0.0 0.0 1.4142135623730951)
(show (< (input 5) 1.0) (>= (input 5) 1.0) (= (input 5) (input 5))) ; out: (#f #f #f)
(show (exact (input 1)) (exact (* (input 1) 1e18))) ; out: (10 10000000000000000000)

;; Unboxed doubles live through collections.
(show (let loop ((i 0) (sum 0.0) (kept '()))
        (if (= i 2000) sum (loop (+ i 1) (+ sum 0.25) (make-vector 500 i))))) ; out: (500.0)
