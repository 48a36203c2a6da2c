;;; Booleans and the equivalence predicates.

(import (scheme base) (tests check))

;; `check` compares with equal?, so a broken equal? must not be its only judge.
(when (or (equal? #t #f) (equal? '(#t #f) '(#t #t)))
  (error "equal? holds of different values"))

;;; Booleans and procedures

(check (list (not #f) (not #t) (not 0) (not '())) '(#t #f #f #f))
(check (list (boolean? #f) (boolean? #t) (boolean? 0) (boolean? '())) '(#t #t #f #f))
(check (list (boolean=? #f #f) (boolean=? #t #t #t) (boolean=? #t #t #f)) '(#t #t #f))
(check-error (boolean=? #t #f 0) "boolean=?: expected a boolean, got 0")
(check (list (procedure? car) (procedure? (lambda () 1)) (procedure? 'car)) '(#t #t #f))

;;; eq? and eqv?

(check (list (eq? 'a 'a) (eq? '() '()) (eq? car car) (eq? (list 1) (list 1))) '(#t #t #t #f))
(check (list (eqv? #\λ #\λ) (eqv? #f '()) (eqv? (string #\a) (string #\a))) '(#t #f #f))
(check (list (eqv? 2 2) (eqv? 2 2.0) (eqv? 0.0 -0.0) (eqv? 1/2 0.5)) '(#t #f #f #f))

(define (eqv-when-read? a b)
  (eqv? (string->number a) (string->number b)))
(check (eqv-when-read? "100000000000000000000" "100000000000000000000") #t)
(check (eqv-when-read? "100000000000000000000" "-100000000000000000000") #f)
(check (eqv-when-read? "1e300" "10e299") #t)
(check (eqv-when-read? "1/3" "2/6") #t)
(check (eqv-when-read? "1+2i" "1+2i") #t)
(check (eqv-when-read? "1+2i" "1.0+2.0i") #f)

;;; equal? on trees

(define (sample last)
  (list 'a (string #\b) (vector 1/2 (bytevector 1 2) (vector)) (cons 1e300 last)))
(check (equal? (sample 0) (sample 0)) #t)
(check (equal? (sample 0) (sample 0.0)) #f)
(check (equal? '(1 2) '(1 2 3)) #f)
(check (equal? #(1 2) #(1 2 3)) #f)
(check (equal? #((1) 2 (3)) #((1) 2 (4))) #f)
(check (equal? #u8(1 2) #u8(1 3)) #f)
(check (equal? #u8(1 2) #u8(1 2 0)) #f)
(check (equal? "a" #u8(97)) #f)
(check (equal? '(()) '(#())) #f)
(check (equal? (list (make-string 1000 #\a)) (list (make-string 1001 #\a))) #f)
(check (let ((text (string #\λ))) (string-set! text 0 #\a) (equal? text "a")) #t)

(define-record-type box (make-box content) box? (content unbox))
(check (equal? (make-box 1) (make-box 1)) #f)

;;; equal? on deep, shared and circular values

(define (nest wrap depth core)
  (if (= depth 0) core (nest wrap (- depth 1) (wrap core))))

;; Two values that are built alike, and two that differ only at the core.
(define (compare-nests wrap depth)
  (let ((nested (nest wrap depth 'core)))
    (list (equal? nested (nest wrap depth 'core))
          (equal? nested (nest wrap depth 'other)))))
(check (compare-nests (lambda (x) (cons 1 x)) 100000) '(#t #f))
(check (compare-nests (lambda (x) (list x (list 1))) 100000) '(#t #f))
(check (compare-nests (lambda (x) (vector x (list 1))) 100000) '(#t #f))
(check (compare-nests (lambda (x) (cons x x)) 1000) '(#t #f))
(check (compare-nests (lambda (x) (make-vector 50 x)) 1000) '(#t #f))

;; The difference comes after more sharing than could be walked as a tree.
(define (after-sharing last)
  (list (nest (lambda (x) (cons x x)) 200 '()) last))
(check (equal? (after-sharing 1) (after-sharing 2)) #f)

(define (cycle items)
  (let loop ((last items))
    (if (null? (cdr last))
        (begin (set-cdr! last items) items)
        (loop (cdr last)))))
(check (equal? (cycle (list 'a 'b)) (cycle (list 'a 'b 'a 'b))) #t)
(check (equal? (cycle (list 'a 'b)) (cycle (list 'a 'b 'a))) #f)
(check (equal? (cycle (make-list 9973 0)) (cycle (make-list 10007 0))) #t)
(check (equal? (cycle (list 0)) (make-list 10000 0)) #f)

(define (knot last)
  (let ((items (make-vector 2000 last)))
    (vector-fill! items items 0 1999)
    items))
(check (equal? (knot 'a) (knot 'a)) #t)
(check (equal? (knot 'a) (knot 'b)) #f)

(check-done)
