;;; Hash tables with integer keys: consecutive ones, scattered ones, and a sliding window.
(import (scheme base) (scheme write) (srfi 69))

(define (next-random seed) (modulo (* seed 48271) 2147483647))

(define (consecutive count)
  (let ((table (make-hash-table eqv?)))
    (do ((i 0 (+ i 1))) ((= i count))
      (hash-table-set! table i (* i 3)))
    (do ((i 0 (+ i 1)) (total 0 (+ total (hash-table-ref/default table i 0))))
        ((= i (* 2 count)) total))))

(define (histogram count range)
  (let ((table (make-hash-table eqv?)))
    (do ((i 0 (+ i 1)) (seed 1 (next-random seed))) ((= i count))
      (hash-table-update!/default table (modulo seed range) (lambda (n) (+ n 1)) 0))
    (hash-table-fold table (lambda (key n most) (max n most)) 0)))

(define (window count width)
  (let ((table (make-hash-table eqv?)))
    (do ((i 0 (+ i 1))) ((= i count) (hash-table-size table))
      (hash-table-set! table (* i 64) #t)
      (hash-table-delete! table (* (- i width) 64)))))

(write (list (consecutive 1000000) (histogram 5000000 1000) (histogram 2000000 500000)
             (window 3000000 5000)))
(newline)
