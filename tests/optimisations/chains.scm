;;; A lambda that only gives another takes the arguments of both at once.
(import (scheme base) (scheme write))

(define (apply-twice f a b) ((f a) b))
; fires: chains terms apply-twice adds %has-shape?

(define (weigher weight) (lambda (a) (lambda (b) (list weight a b))))

(write (map apply-twice
            (list (weigher 1)
                  (weigher 2)
                  (lambda (a) (display "first ") (lambda (b) (list a b)))
                  (lambda (a) (lambda (b) (set! a (+ a b)) a))
                  (lambda (a) (lambda b (list a b))))
            '(1 2 3 4 5)
            '(6 7 8 9 10)))
(newline) ; out: first ((1 1 6) (2 2 7) (3 8) 13 (5 (10)))
