;;; The built-in sorts on vectors: long and short, with several orders, in place and not.
(import (scheme base) (scheme write) (srfi 132))

(define (random-numbers count seed)
  (let ((items (make-vector count)))
    (do ((i 0 (+ i 1)) (seed seed (modulo (* seed 48271) 2147483647))) ((= i count) items)
      (vector-set! items i seed))))

(define (middle items)
  (vector-ref items (quotient (vector-length items) 2)))

(define (median! less? items)
  (vector-sort! less? items)
  (middle items))

(define (total rounds f)
  (do ((seed 1 (+ seed 1)) (sum 0 (+ sum (f seed)))) ((> seed rounds) sum)))

(write
 (list (median! < (random-numbers 1000000 1))
       (exact (middle (vector-sort > (vector-map inexact (random-numbers 300000 2)))))
       (total 10 (lambda (seed)
                   (car (median! (lambda (a b) (< (car a) (car b)))
                                 (vector-map list (random-numbers 50000 seed))))))
       (middle (vector-sort string<? (vector-map number->string (random-numbers 100000 3))))
       (total 200000 (lambda (seed) (median! < (random-numbers 8 seed))))))
(newline)
