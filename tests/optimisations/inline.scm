;;; Small procedures, and library procedures with their lambdas, are copied into their callers.
(import (scheme base) (scheme write))

(define (twice x) (* 2 x))
(define (double-all items) (map (lambda (x) (twice x)) items))
; fires: inline terms double-all removes call map
; fires: inline terms double-all removes call twice

(define (total items)
  (let ((sum 0))
    (for-each (lambda (x) (set! sum (+ sum x))) items)
    sum))
; fires: inline terms total removes [boxed]

(define (grand-total rows)
  (let ((sum 0))
    (for-each (lambda (row) (for-each (lambda (x) (set! sum (+ sum x))) row)) rows)
    sum))
; fires: inline terms grand-total removes call for-each

(define (split n) (values (quotient n 10) (remainder n 10)))
(define (digit-sum n) (call-with-values (lambda () (split n)) (lambda (a b) (+ a b))))
; fires: inline low digit-sum removes tail-call

(write (map (lambda (f x) (f x))
            (list double-all total grand-total digit-sum)
            '((1 2) (3 4) ((1) (2 3)) 57)))
(newline) ; out: ((2 4) 7 6 12)
