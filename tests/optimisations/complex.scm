;;; Arithmetic on inexact complex numbers needs no call, in a program that has some.
(import (scheme base) (scheme complex) (scheme write))

(define (step z c) (- (+ (* z z) c) (* z c)))
; fires: complex low step adds allocate

(write (map step (list 1.0+2.0i 1+2i 1e200+1.0i 3 2.0+1.0i)
            '(0.5-1.0i 3-i 1e-200+0.0i 1.5+2.0i 2)))
(newline) ; out: (-5.0+3.0i -5-2i +inf.0+2.0e+200i 6.0-4.0i 1.0+2.0i)
