;;; Tail calls to procedures that the compiler cannot know.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define table (make-vector 2 #f))
(define (through-table n)
  (if (= n 0) 'table ((vector-ref table (remainder n 2)) (- n 1))))
(vector-set! table 0 through-table)
(vector-set! table 1 (lambda (n) (through-table n)))
(show (through-table turns)) ; out: table

(define assigned #f)
(set! assigned (lambda (n) (if (= n 0) 'assigned (assigned (- n 1)))))
(show (assigned turns)) ; out: assigned

;; Each turn calls a new closure.
(define (curried n)
  (lambda (self) (if (= n 0) 'curried ((self (- n 1)) self))))
(show ((curried turns) curried)) ; out: curried
