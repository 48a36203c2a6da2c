;;; SRFI 132 and SRFI 133.

(import (scheme base) (srfi 132) (srfi 133) (tests check))

(define-syntax all
  (syntax-rules ()
    ((_ expression) (call-with-values (lambda () expression) list))))

(define (after change! . items)
  (let ((v (list->vector items)))
    (change! v)
    v))

;;; Sorting, against an insertion sort, on keys that repeat

(define (by-key a b) (< (car a) (car b)))

(define (sample count)
  (do ((i 0 (+ i 1))
       (seed (+ count 7) (modulo (* seed 48271) 2147483647))
       (items '() (cons (cons (modulo seed 11) i) items)))
      ((= i count) items)))

(define (reference items)
  (if (null? items)
      '()
      (let insert ((rest (reference (cdr items))))
        (if (and (pair? rest) (by-key (car rest) (car items)))
            (cons (car rest) (insert (cdr rest)))
            (cons (car items) rest)))))

(for-each
 (lambda (count)
   (let* ((items (sample count)) (sorted (reference items)) (keys (map car sorted)))
     (check (map (lambda (f) (f by-key (list-copy items)))
                 (list list-sort list-stable-sort list-sort! list-stable-sort!))
            (make-list 4 sorted))
     (check (list (vector-sort by-key (list->vector items))
                  (vector-stable-sort by-key (list->vector items))
                  (apply after (lambda (v) (vector-sort! by-key v)) items))
            (make-list 3 (list->vector sorted)))
     (check (list (list-sort < (map car items)) (reverse (list-sort > (map car items))))
            (list keys keys))
     (check (list-sort by-key (append sorted '((5 . last))))
            (reference (append items '((5 . last)))))
     (check (vector-unfold (lambda (k) (vector-select! < (list->vector (map car items)) k)) count)
            (list->vector keys))))
 '(0 1 2 3 5 6 7 13 40))

(check (after (lambda (v) (vector-stable-sort! < v 1 4)) 9 3 2 1 0) '#(9 1 2 3 0))
(check (after (lambda (v) (guard (e (#t #f)) (vector-sort! < v))) 2 1 'x 0) '#(2 1 x 0))
(check (list (list-sorted? < '(1 1 2)) (list-sorted? < '(2 1)) (vector-sorted? < '#(2 1 3) 1))
       '(#t #f #t))
(check (list (list-merge by-key '((1 a) (3 a)) '((1 b))) (list-merge! < (list 1 3) (list 2 4))
             (vector-merge < '#(9 1 3) '#(2) 1)
             (after (lambda (v) (vector-merge! < v '#(2) '#(1) 1)) 0 0 0))
       '(((1 a) (1 b) (3 a)) (1 2 3 4) #(1 2 3) #(0 1 2)))
(check (list (list-delete-neighbor-dups = '(1 1.0 2 1)) (list-delete-neighbor-dups! = (list 1 1))
             (vector-delete-neighbor-dups = '#(1 2 2 3) 1)
             (vector-delete-neighbor-dups! = (vector 1 1 2)))
       '((1 2 1) (1) #(2 3) 2))
(check (list (vector-find-median < '#() 'none) (vector-find-median < '#(4 1 2 3) 0)
             (vector-find-median! < (vector 2 1) 0 list) (vector-find-median! < (vector 3 1 2) 0))
       '(none 5/2 (1 2) 2))
(check (vector-sort < (after (lambda (v) (vector-separate! < v 2)) 5 1 4 2 3) 0 2) '#(1 2))
(check (vector-select! <= (make-vector 9 1) 4) 1)

(check-error (list-sort '(2 1) <) "list-sort: expected a procedure")
(check-error (vector-sort! < '(1)) "vector-sort!: expected a vector")
(check-error (vector-select! < (vector 1) 1) "vector-select!: expected a rank from 0 to 0")
(check-error (vector-merge! < (vector 0) '#(1) '#(2)) "vector-merge!: expected room for 2")

;;; Vectors

(check (list (vector-unfold (lambda (i a b) (values a b (+ a b))) 5 1 1)
             (vector-unfold-right (lambda (i n) (values (cons i n) (+ n 1))) 2 0)
             (after (lambda (v) (vector-unfold! - v 1 3)) 9 9 9 9)
             (after (lambda (v) (vector-unfold-right! (lambda (i n) (values n i)) v 0 2 7)) 9 9 9))
       '(#(1 1 2 3 5) #((0 . 1) (1 . 0)) #(9 -1 -2 9) #(1 7 9)))
(check (list (vector-concatenate '(#(1) #() #(2))) (vector-append-subvectors '#(1 2) 1 2 '#(3 4) 0 1)
             (vector-reverse-copy '#(1 2 3) 1) (reverse-vector->list '#(1 2 3) 0 2)
             (reverse-list->vector '(1 2)) (vector-cumulate - 0 '#(1 2)))
       '(#(1 2) #(2 3) #(3 2) (2 1) #(2 1) #(-1 -3)))
(check (list (vector-empty? '#()) (vector= =) (vector= = '#(1) '#(1.0) '#(1)) (vector= = '#(1) '#()))
       '(#t #t #t #f))
(check (list (vector-fold list 0 '#(1 2)) (vector-fold-right list 0 '#(1 2) '#(3 4))
             (vector-fold + 0 '#(1) '#(2) '#(3 4)))
       '(((0 1) 2) ((0 2 4) 1 3) 6))
(check (map (lambda (f) (list (f odd? '#(1 2 3)) (f < '#(1 2) '#(1 3))))
            (list vector-count vector-index vector-index-right vector-skip vector-skip-right
                  vector-any vector-every))
       '((2 1) (0 1) (2 1) (1 0) (1 0) (#t #t) (#f #f)))
(check (list (vector-binary-search '#(1 3 5) 5 -) (vector-binary-search '#(1 3 5) 2 -)) '(2 #f))
(check (all (vector-partition even? '#(1 2 3 4 5))) '(#(2 4 1 3 5) 2))
(check (map (lambda (change!) (after change! 1 2 3))
            (list (lambda (v) (vector-swap! v 0 1)) vector-reverse! (lambda (v) (vector-map! - v))
                  (lambda (v) (vector-reverse-copy! v 1 v 0 2))))
       '(#(2 1 3) #(3 2 1) #(-1 -2 -3) #(1 2 1)))

(check-error (vector-fold + 0 '(1)) "vector-fold: expected a vector")
(check-error (vector-swap! (vector 1) 0 1) "vector-swap!: expected an index from 0 to 0, got 1")

(check-done)
