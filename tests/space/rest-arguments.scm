;;; Tail calls to procedures that take a rest list.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define (with-rest n . rest)
  (if (= n 0) rest (with-rest (- n 1) n (car rest))))
(show (with-rest turns 0)) ; out: (1 2)

(define (only-rest . all)
  (if (= (car all) 0) all (apply only-rest (- (car all) 1) (cdr all))))
(show (only-rest turns 'a 'b)) ; out: (0 a b)
