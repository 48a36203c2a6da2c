;;; A memoised stream, of which everything that has been walked stays reachable from the head.

(define-library (lib streams)
  (export integers walk)
  (import (scheme base) (scheme lazy) (lib turns))
  (begin
    (define (integers n)
      (cons n (delay (integers (+ n 1)))))

    ;; An element takes at least two pairs' worth of memory, so half the turns are enough.
    (define (walk stream)
      (if (= (car stream) (quotient turns 2))
          (car stream)
          (walk (force (cdr stream)))))))
