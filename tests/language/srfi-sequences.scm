;;; SRFI 41 and SRFI 158.

(import (scheme base) (only (srfi 1) unfold) (srfi 41) (srfi 158) (tests check))

;;; Streams

(define-stream (evens n) (stream-cons n (evens (+ n 2))))
(define three (stream 1 2 3))
(define (front stream) (stream->list 4 stream))

(check (map front
            (list (evens 0) (list->stream '(a)) (port->stream (open-input-string "ab"))
                  (stream-append three stream-null three) (stream-concat (stream three three))
                  (stream-constant 1 2) (stream-drop 2 three) (stream-drop 9 three)
                  (stream-take 2 three) (stream-take-while odd? three) (stream-drop-while odd? three)
                  (stream-filter odd? (stream-from 0)) (stream-from 1 -1) (stream-iterate - 1)
                  (stream-map - three) (stream-map + three (evens 0)) (stream-zip three)
                  (stream-range 2 0) (stream-range 0 5 2) (stream-reverse three)
                  (stream-scan + 0 three) (stream-unfold car pair? cdr '(1 2))
                  (stream-of (list x y) (x in three) (odd? x) (z is (- x)) (y in (stream z 0)))))
       '((0 2 4 6) (a) (#\a #\b) (1 2 3 1) (1 2 3 1) (1 2 1 2) (3) () (1 2) (1) (2 3) (1 3 5 7)
         (1 0 -1 -2) (1 -1 1 -1) (-1 -2 -3) (1 4 7) ((1) (2) (3)) (2 1) (0 2 4) (3 2 1) (0 1 3 6)
         (1 2) ((1 -1) (1 0) (3 -3) (3 0))))
(check (let-values ((streams (stream-unfolds (lambda (n) (values (+ n 1) (and (odd? n) (list n)) '()))
                                             0)))
         (map front streams))
       '((1 3 5 7) ()))
(check (list (stream-fold list 0 three) (stream-ref (evens 0) 50) (stream->list three)
             (stream? '()) (stream-pair? three) (stream-null? three))
       '((((0 1) 2) 3) 100 (1 2 3) #f #t #f))
(check (let ((sum 0)) (stream-for-each (lambda (a b) (set! sum (+ sum a b))) three three) sum) 12)
(check (stream-length (stream-reverse (stream-map car (stream (error "forced") 2)))) 2)
(check (map (lambda (s)
              (stream-match s
                (() 'none)
                ((a _) (odd? a) a)
                ((_ b . rest) (cons b (front rest)))
                (other 'one)))
            (list stream-null (stream 1 2) (stream 2 4) three (stream 1)))
       '(none 1 (4) (2 3) one))

(check-error (stream-car stream-null) "stream-car: expected a stream that is not empty")
(check-error (stream-map - '(1)) "stream-map: expected a stream, got (1)")
(check-error (front (stream-cons 1 2)) "stream-cons: expected a stream, got 2")
(check-error (stream-ref three 3) "stream-ref: expected an index below")
(check-error (stream-match three (() 0)) "stream-match: expected a stream that matches")

;;; Generators

(define (g) (generator 1 2 3))
(define (some source) (generator->list source 4))

(check (map some
            (list (circular-generator 1 2) (make-iota-generator 2) (make-iota-generator 2 1 .5)
                  (make-range-generator 7) (make-range-generator 0 5 2)
                  (make-coroutine-generator (lambda (yield) (yield 1) (yield 2)))
                  (vector->generator '#(1 2 3) 1) (reverse-vector->generator '#(1 2 3) 0 2)
                  (string->generator "a") (bytevector->generator (bytevector 5))
                  (make-for-each-generator string-for-each "ab")
                  (make-unfold-generator null? car cdr '(1 2))))
       '((1 2 1 2) (0 1) (1. 1.5) (7 8 9 10) (0 2 4) (1 2) (2 3) (2 1) (#\a) (5) (#\a #\b) (1 2)))
(check (map some
            (list (gcons* 0 (g)) (gappend (g) (generator) (g)) (gflatten (generator '(1) '() '(2)))
                  (ggroup (g) 2) (ggroup (g) 2 0) (gmerge < (g) (generator 1.) (generator 0))
                  (gmap - (g)) (gmap + (g) (generator 1))
                  (gcombine (lambda (x sum) (values sum (+ x sum))) 0 (g))
                  (gfilter odd? (g)) (gremove odd? (g))
                  (gstate-filter (lambda (x keep?) (values keep? (not keep?))) #f (g))
                  (gtake (g) 2) (gtake (g) 4 0) (gdrop (g) 2) (gtake-while odd? (g))
                  (gdrop-while odd? (g)) (gdelete 2 (g)) (gdelete-neighbor-dups (generator 1 1 2 1))
                  (gindex (g) (generator 0 2 5)) (gselect (g) (generator #f #t))))
       '((0 1 2 3) (1 2 3 1) (1 2) ((1 2) (3)) ((1 2) (3 0)) (0 1 1. 2) (-1 -2 -3) (2) (0 1 3) (1 3)
         (2) (2) (1 2) (1 2 3 0) (3) (1) (2 3) (1 3) (1 2 1) (1 3) (2)))
(check (list (generator->reverse-list (g)) (generator->vector (g) 2) (generator->string (generator #\a))
             (generator-fold cons '() (g)) (generator-fold + 0 (g) (g)) (generator-map->list - (g))
             (generator-find even? (g)) (generator-count odd? (g)) (generator-any - (g))
             (generator-every - (g)) (generator-unfold (g) unfold))
       '((3 2 1) #(1 2) "a" (3 2 1) 12 (-1 -2 -3) 2 2 -1 -3 (1 2 3)))
(check (let* ((v (vector 0 0 0)) (source (g)) (count (generator->vector! v 1 source)))
         (list v count (source)))
       '(#(0 1 2) 2 3))

(define (accumulate accumulator source)
  (generator-for-each accumulator source)
  (accumulator (eof-object)))

(check (map (lambda (accumulator) (accumulate accumulator (generator 2 3)))
            (list (count-accumulator) (sum-accumulator) (product-accumulator) (list-accumulator)
                  (reverse-list-accumulator) (vector-accumulator) (reverse-vector-accumulator)
                  (bytevector-accumulator) (vector-accumulator! (vector 0 0 0) 1)
                  (bytevector-accumulator! (bytevector 0 0 0) 0) (make-accumulator cons 0 list)))
       '(2 5 6 (2 3) (3 2) #(2 3) #(3 2) #u8(2 3) #(0 2 3) #u8(2 3 0) ((3 2 . 0))))
(check (accumulate (string-accumulator) (string->generator "aλ")) "aλ")

(check-error (gmap - '(1)) "gmap: expected a generator")
(check-error (some (gindex (g) (generator 1 1))) "gindex: expected indices that increase")
(check-error (accumulate (vector-accumulator! (vector 0) 0) (g)) "vector-accumulator!: expected room")

(check-done)
