;;; Mergesort of a linked list, in place: tail calls that store pointers.
(import (scheme base) (scheme read) (scheme write))

(define (link! last a b)
  (cond ((null? a) (set-cdr! last b))
        ((null? b) (set-cdr! last a))
        ((< (car b) (car a)) (set-cdr! last b) (link! b a (cdr b)))
        (else (set-cdr! last a) (link! a (cdr a) b))))

(define (merge! a b)
  (cond ((< (car b) (car a)) (link! b a (cdr b)) b)
        (else (link! a (cdr a) b) a)))

;; Ends the list after `count` items, and gives the rest.
(define (cut! items count)
  (if (= count 1)
      (let ((rest (cdr items)))
        (set-cdr! items '())
        rest)
      (cut! (cdr items) (- count 1))))

(define (mergesort! items count)
  (if (< count 2)
      items
      (let* ((half (quotient count 2))
             (rest (cut! items half))
             (left (mergesort! items half)))
        (merge! left (mergesort! rest (- count half))))))

(define (random-items count seed items)
  (if (= count 0)
      items
      (random-items (- count 1) (remainder (* seed 48271) 2147483647) (cons seed items))))

(define (checksum items sum)
  (if (null? items) sum (checksum (cdr items) (remainder (+ (* sum 31) (car items)) 1000000007))))

(let ((count (read)))
  (write (checksum (mergesort! (random-items count 1 '()) count) 0))
  (newline))
