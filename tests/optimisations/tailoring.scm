;;; A recursive procedure is copied for the procedure that it is given.
(import (scheme base) (scheme write))

(define (fold-tree combine seed tree)
  (cond ((pair? tree) (fold-forest combine seed tree))
        (else (combine tree seed))))

(define (fold-forest combine seed trees)
  (if (null? trees)
      seed
      (fold-tree combine (fold-forest combine seed (cdr trees)) (car trees))))

(define (weigh tree factor)
  (fold-tree (lambda (leaf sum) (+ sum (* leaf factor))) 0 tree))
; fires: tailoring terms weigh removes lambda flat

(define (transform f items)
  (if (null? items) '() (cons (f (car items)) (transform f (cdr items)))))

;; The inner call gives another procedure, and so is not of the same copy.
(define (double-all rows)
  (transform (lambda (row) (transform (lambda (x) (* 2 x)) row)) rows))

(write (map weigh '((1 (2 3) 4)) '(10)))
(newline) ; out: (100)
(write (map double-all '(((1 2) (3)))))
(newline) ; out: (((2 4) (6)))
