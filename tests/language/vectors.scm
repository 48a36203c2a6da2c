;;; Vectors.

(import (scheme base) (tests check))

(define (changed items change!)
  (let ((copy (vector-copy items)))
    (change! copy)
    copy))

;;; Making and indexing

(check (list (vector? #()) (vector? '()) (vector? #u8())) '(#t #f #f))
(check (vector) #())
(check (vector 'a "b" 3) #(a "b" 3))
(check (make-vector 2 'x) #(x x))
(check (vector-length (make-vector 7)) 7)
(check (vector-ref #(1 2 3) 2) 3)
(check (changed #(1 2 3) (lambda (v) (vector-set! v 0 'x))) #(x 2 3))
(check-error (make-vector -1) "make-vector: expected a non-negative length, got -1")
(check-error (make-vector (expt 2 59)) "heap limit")
(check-error (vector-ref #(1 2) 2) "vector-ref: index 2 is out of range for #(1 2)")
(check-error (vector-ref #(1 2) -1) "vector-ref: index -1 is out of range")
(check-error (vector-ref #(1 2) 1.0) "vector-ref: expected")
(check-error (vector-ref '(1 2) 0) "vector-ref: expected a vector, got (1 2)")
(check-error (vector-set! (vector) 0 'x) "vector-set!: index 0 is out of range")

;;; Copying

(check (vector-copy #(1 2 3) 1) #(2 3))
(check (vector-copy #(1 2 3) 1 2) #(2))
(check (vector-copy #(1 2 3) 3) #())
(check (let ((v (vector 1))) (vector-set! (vector-copy v) 0 2) v) #(1))
(check-error (vector-copy #(1 2 3) 4) "vector-copy: index 4 is out of range")
(check-error (vector-copy #(1 2 3) 2 1) "vector-copy: start 2 is after end 1")

(check (changed #(1 2 3 4) (lambda (v) (vector-copy! v 1 #(a b c) 0 2))) #(1 a b 4))
(check (changed #(1 2 3 4) (lambda (v) (vector-copy! v 1 v 0 3))) #(1 1 2 3))
(check (changed #(1 2 3 4) (lambda (v) (vector-copy! v 0 v 1))) #(2 3 4 4))
(check (changed #(1 2) (lambda (v) (vector-copy! v 2 #()))) #(1 2))
(check-error (vector-copy! (vector 1 2) 2 #(a)) "no room for 1 element at index 2 of #(1 2)")
(check-error (vector-copy! (vector 1 2) -1 #()) "vector-copy!: index -1 is out of range")

(check (vector-append) #())
(check (vector-append #(a) #() #(b c)) #(a b c))
(check-error (vector-append #(a) '(b)) "vector-append: expected a vector, got (b)")

(check (changed #(1 2 3) (lambda (v) (vector-fill! v 'x))) #(x x x))
(check (changed #(1 2 3 4) (lambda (v) (vector-fill! v 'x 1 3))) #(1 x x 4))
(check-error (vector-fill! (vector 1) 'x 0 2) "vector-fill!: index 2 is out of range")

;; New objects that are stored in an old vector in bulk survive collections.
(define (make-garbage)
  (do ((i 0 (+ i 1))
       (garbage #f (make-vector 10000 i)))
      ((= i 250) garbage)))
(define old (make-vector 4 #f))
(define scratch (make-garbage))
(vector-fill! old (list 'filled) 0 2)
(vector-copy! old 2 (vector (list 'copied) (string #\s)))
(set! scratch (make-garbage))
(check old #((filled) (filled) (copied) "s"))

;;; Converting

(check (vector->list #(a b c)) '(a b c))
(check (vector->list #(a b c) 1 2) '(b))
(check (list->vector '(a b)) #(a b))
(check (list->vector '()) #())
(check-error (vector->list #(a) 0 2) "vector->list: index 2 is out of range")
(check-error (list->vector '(a . b)) "list->vector: expected a list, got (a . b)")
(check-error (let ((items (list 1 2))) (set-cdr! (cdr items) items) (list->vector items))
             "list->vector: expected a list")

;;; Mapping

(check (vector-map - #()) #())
(check (vector-map cadr #((a b) (d e))) #(b e))
(check (vector-map + #(1 2 3) #(4 5 6 7)) #(5 7 9))
(check (vector-map list #(1 2 3) #(a b) #(x y z)) #((1 a x) (2 b y)))
(check-error (vector-map - '(1)) "vector-map: expected a vector, got (1)")
(check-error (vector-map + #() #() 5) "vector-map: expected a vector, got 5")

(define (visits . vectors)
  (let ((seen '()))
    (apply vector-for-each (lambda items (set! seen (cons items seen))) vectors)
    (reverse seen)))
(check (visits #(1 2)) '((1) (2)))
(check (visits #(1 2 3) #(a b)) '((1 a) (2 b)))
(check (visits #(1 2) #(a b) #(x)) '((1 a x)))
(check-error (visits #(1) "a") "vector-for-each: expected a vector, got \"a\"")

;; Entering vector-map again neither changes the first result nor sees changes to it.
(define (map-twice . vectors)
  (let ((resume #f) (first #f))
    (let ((result (apply vector-map
                         (lambda (x . others)
                           (call/cc (lambda (k) (when (= x 2) (set! resume k)) x)))
                         vectors)))
      (cond (first (list first result))
            (else (set! first result)
                  (vector-set! first 0 'changed)
                  (resume 'again))))))
(check (map-twice #(1 2 3)) '(#(changed 2 3) #(1 again 3)))
(check (map-twice #(1 2 3) #(a b c)) '(#(changed 2 3) #(1 again 3)))
(check (map-twice #(1 2 3) #(a b c) #(a b c)) '(#(changed 2 3) #(1 again 3)))

(check-done)
