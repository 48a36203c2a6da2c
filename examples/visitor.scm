;;; A visitor whose callbacks visit further.
;;;
;;; `visit` hands a node to a callback by a tail call, and a callback that ends by visiting another
;;; node makes a tail call too. So a walk down a tree of any depth keeps no frames, although neither
;;; side knows the other.
(import (scheme base) (scheme write))

(define-record-type leaf
  (make-leaf value)
  leaf?
  (value leaf-value))

(define-record-type fork
  (make-fork key left right)
  fork?
  (key fork-key)
  (left fork-left)
  (right fork-right))

(define (visit node on-leaf on-fork)
  (if (leaf? node)
      (on-leaf (leaf-value node))
      (on-fork (fork-key node) (fork-left node) (fork-right node))))

;; Goes left for anything below a fork's key.
(define (look-up tree wanted)
  (define (on-fork key left right)
    (visit (if (< wanted key) left right) values on-fork))
  (visit tree values on-fork))

;; The right branch is visited first, by an ordinary call, and the left by a tail call.
(define (leaves tree later)
  (visit tree
         (lambda (value) (cons value later))
         (lambda (key left right) (leaves left (leaves right later)))))

(define water
  (make-fork 0 (make-leaf 'ice) (make-fork 100 (make-leaf 'water) (make-leaf 'steam))))

(define (show x)
  (write x)
  (newline))

(show (look-up water -5)) ; out: ice
(show (look-up water 37)) ; out: water
(show (leaves water '())) ; out: (ice water steam)

;; A tree that is all one side, a thousand levels deep.
(define staircase
  (do ((step 1 (+ step 1))
       (tree (make-leaf 0) (make-fork step tree (make-leaf step))))
      ((> step 1000) tree)))

(show (look-up staircase 3)) ; out: 3
