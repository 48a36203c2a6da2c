;;; Hash tables with compound keys: a random walk that notes where it has been, under equal? and
;;; under the program's own predicate and hash function.
(import (scheme base) (scheme write) (srfi 69))

(define (wander table steps)
  (let loop ((step 0) (x 5000) (y 5000) (seed 1) (returns 0))
    (if (= step steps)
        (list (hash-table-size table) returns)
        (let* ((place (list x y))
               (known? (hash-table-exists? table place))
               (way (modulo (quotient seed 16) 4)))
          (hash-table-set! table place step)
          (loop (+ step 1)
                (+ x (case way ((0) 1) ((1) -1) (else 0)))
                (+ y (case way ((2) 1) ((3) -1) (else 0)))
                (modulo (* seed 48271) 2147483647)
                (if known? (+ returns 1) returns))))))

(define (same-place? a b)
  (and (= (car a) (car b)) (= (cadr a) (cadr b))))

(define (place-hash place)
  (+ (* (car place) 10007) (cadr place)))

(write (list (wander (make-hash-table equal?) 1000000)
             (wander (make-hash-table same-place? place-hash) 3000000)))
(newline)
