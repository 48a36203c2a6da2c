;;; An unknown curried call: each step is found in a table, and takes its arguments one at a time.
(import (scheme base) (scheme read) (scheme write))

(define steps (make-vector 2 #f))

(define (make-step weight next)
  (lambda (n)
    (lambda (total)
      (if (= n 0)
          total
          (((vector-ref steps next) (- n 1)) (+ total weight))))))

(vector-set! steps 0 (make-step 1 1))
(vector-set! steps 1 (make-step 2 0))

(write (((vector-ref steps 0) (read)) 0))
(newline)
