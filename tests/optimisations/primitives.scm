;;; Hot primitives are machine operations, and a division by a constant is a multiplication.
(import (scheme base) (scheme write))

(define-record-type point (make-point x y) point? (x point-x) (y point-y))
(define (tenth-of-x points) (quotient (point-x (vector-ref (car points) 0)) 10))
; fires: primitives low tenth-of-x removes call-leaf
; fires: primitives low tenth-of-x adds multiply-high

(write (map tenth-of-x (list (list (vector (make-point -57 0))))))
(newline) ; out: (-5)
