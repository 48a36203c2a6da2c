;;; Closures: a backtracking pattern matcher built from combinators.
(import (scheme base) (scheme write))

;; A pattern takes a list of items and what to do with the rest after a match, and gives the first
;; true result.
(define (item good?)
  (lambda (items next) (and (pair? items) (good? (car items)) (next (cdr items)))))

(define (nothing items next) (next items))

(define (sequence . patterns)
  (if (null? patterns)
      nothing
      (let ((first (car patterns)) (rest (apply sequence (cdr patterns))))
        (lambda (items next) (first items (lambda (items) (rest items next)))))))

(define (either a b)
  (lambda (items next) (or (a items next) (b items next))))

(define (many pattern)
  (define (self items next)
    (or (pattern items (lambda (items) (self items next))) (next items)))
  self)

(define (negate good?) (lambda (x) (not (good? x))))
(define (multiple-of n) (lambda (x) (= 0 (remainder x n))))
(define (below n) (lambda (x) (< x n)))

(define patterns
  (list (sequence (many (item (below 90))) (item (multiple-of 7)) (item (multiple-of 5)))
        (sequence (many (either (item even?) (sequence (item odd?) (item (below 70)))))
                  (item (multiple-of 11)))
        (sequence (item odd?)
                  (many (item (negate (multiple-of 13))))
                  (many (item even?))
                  (item (below 3)))))

(define (random-items count seed)
  (do ((i 0 (+ i 1))
       (seed seed (modulo (* seed 48271) 2147483647))
       (items '() (cons (modulo seed 100) items)))
      ((= i count) items)))

(define (count-matches pattern items)
  (do ((items items (cdr items))
       (count 0 (if (pattern items (lambda (rest) #t)) (+ count 1) count)))
      ((null? items) count)))

(write (do ((round 1 (+ round 1))
            (counts '(0 0 0)
                    (let ((items (random-items 2000 round)))
                      (map (lambda (pattern count) (+ count (count-matches pattern items)))
                           patterns counts))))
           ((> round 500) counts)))
(newline)
