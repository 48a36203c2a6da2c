;;; The built-in sort on lists: long and short, with several orders, and nearly in order.
(import (scheme base) (scheme write) (srfi 132))

(define (random-numbers count seed)
  (do ((i 0 (+ i 1))
       (seed seed (modulo (* seed 48271) 2147483647))
       (items '() (cons seed items)))
      ((= i count) items)))

(define (median less? items)
  (list-ref (list-sort less? items) (quotient (length items) 2)))

(define (total rounds f)
  (do ((seed 1 (+ seed 1)) (sum 0 (+ sum (f seed)))) ((> seed rounds) sum)))

(define ascending (list-sort < (random-numbers 100000 3)))

(write
 (list (median < (random-numbers 500000 1))
       (total 10 (lambda (seed)
                   (car (median (lambda (a b) (> (car a) (car b)))
                                (map list (random-numbers 50000 seed))))))
       (median string<? (map number->string (random-numbers 100000 2)))
       (total 200000 (lambda (seed) (median > (random-numbers 8 seed))))
       (total 10 (lambda (seed) (median < (cons (* seed 100000000) ascending))))))
(newline)
