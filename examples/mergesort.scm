;;; Mergesort that relinks the pairs of a list instead of making new ones.
(import (scheme base) (scheme write))

;; Merges two sorted lists, neither of them empty. Equal items keep their order.
(define (merge! a b less?)
  ;; Hangs what is left of both lists after `last`. The next pair is linked before the call, not
  ;; after it, so the call is a tail call and lists of any length merge in one frame.
  (define (link! last a b)
    (cond ((null? a) (set-cdr! last b))
          ((null? b) (set-cdr! last a))
          ((less? (car b) (car a)) (set-cdr! last b) (link! b a (cdr b)))
          (else (set-cdr! last a) (link! a (cdr a) b))))
  (cond ((less? (car b) (car a)) (link! b a (cdr b)) b)
        (else (link! a (cdr a) b) a)))

;; Sorts the first `count` items, and gives them and the rest of the list. The count halves at each
;; level, so a million items need only twenty frames.
(define (sort-first! items count less?)
  (if (= count 1)
      (let ((rest (cdr items)))
        (set-cdr! items '())
        (values items rest))
      (let*-values (((half) (quotient count 2))
                    ((left rest) (sort-first! items half less?))
                    ((right rest) (sort-first! rest (- count half) less?)))
        (values (merge! left right less?) rest))))

(define (mergesort! items less?)
  (if (null? items)
      items
      (let-values (((sorted rest) (sort-first! items (length items) less?)))
        sorted)))

(define (show x)
  (write x)
  (newline))

(show (mergesort! (list 31 4 15 9 26 5 35 8) <)) ; out: (4 5 8 9 15 26 31 35)

(define (shorter? a b)
  (< (string-length a) (string-length b)))

(show (mergesort! (list "lemur" "raccoon" "coati" "cat" "possum") shorter?))
; out: ("cat" "lemur" "coati" "possum" "raccoon")
