;;; What a test proves is remembered: doubles stay unboxed round a loop, and a range makes a check for
;;; overflow needless.
(import (scheme base) (scheme write) (srfi 4))

(define (halve-until-small start)
  (let loop ((x (* start 1.0)))
    (if (< x 1.0) (> x 0.5) (loop (* x 0.5)))))
; fires: types low halve-until-small removes = box-float

(define (scale! items)
  (do ((i 0 (+ i 1)) (factor 1.0 (* factor 1e100))) ((= i (f64vector-length items)) items)
    (f64vector-set! items i (* factor (f64vector-ref items i)))))
; fires: types low scale! removes = box-float
(write (map scale! '(#f64(1 2)))) (newline) ; out: (#f64(1.0 2.0e+100))

(define (find-zero bytes)
  (let loop ((i 0))
    (cond ((>= i (bytevector-length bytes)) #f)
          ((zero? (bytevector-u8-ref bytes i)) i)
          (else (loop (+ i 1))))))
; fires: types low find-zero removes try-add

(define (next-index v i) (vector-ref v i) (+ i 1))
; fires: types low next-index removes try-add

(define (count-down n) (if (= n 0) 'done (count-down (- n 1))))
; fires: types low count-down removes try-subtract

(write (list (map halve-until-small '(12.0)) (map find-zero '(#u8(7 8 0)))
             (map next-index '(#(a)) '(0)) (map count-down '(3))))
(newline) ; out: ((#t) (2) (1) (done))
