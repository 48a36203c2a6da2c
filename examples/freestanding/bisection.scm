;;; Finds a root by bisection. `bisect` takes a procedure, and the C gets a copy of it for each one
;;; that it is given, with no function pointer.

(import (scheme base) (scheme write) (ringtail c))

;; The x from low to high at which the rising function f reaches target.
(define (bisect f target low high tolerance)
  (let ((middle (* 0.5 (+ low high))))
    (cond ((or (<= (- high low) tolerance) (not (< low middle high))) middle)
          ((< (f middle) target) (bisect f target middle high tolerance))
          (else (bisect f target low middle tolerance)))))

(define (cube x) (* x x x))

;; The resistance of a Pt100 sensor at t degrees Celsius, from 0 to 850.
(define (resistance t)
  (* 100 (+ 1 (* 3.9083e-3 t) (* -5.775e-7 t t))))

(define-c (cube-root (x double) (tolerance double)) double
  (let ((bound (+ 1 (abs x))))
    (bisect cube x (- bound) bound tolerance)))

(define-c (temperature (ohms double)) double
  (bisect resistance ohms 0.0 850.0 1e-6))

(display (cube-root 27.0 0.0))            ; out: 3.0
(newline)
(display (round (temperature 138.5055)))  ; out: 100.0
(newline)
