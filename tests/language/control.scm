;;; R7RS 6.10: apply, multiple values, continuations and dynamic-wind.
(import (scheme base) (tests check))

;; Calls `run` with a procedure that takes notes, and gives the notes in order.
(define (notes-of run)
  (let ((notes '()))
    (run (lambda (note) (set! notes (cons note notes))))
    (reverse notes)))

(define-syntax values->list
  (syntax-rules ()
    ((_ expression) (call-with-values (lambda () expression) list))))

;; Hides a value from the optimiser.
(define hiding-place (vector #f))
(define (opaque x)
  (vector-set! hiding-place 0 x)
  (vector-ref hiding-place 0))

(define (count-to n)
  (do ((i n (- i 1)) (items '() (cons i items))) ((= i 0) items)))

;;; procedure? and apply

(check (map procedure? (list car 'car (lambda (x) x) '(lambda (x) x))) '(#t #f #t #f))
(check (call/cc procedure?) #t)
(check (apply + (list 3 4)) 7)
(check (map (lambda (n) (apply list (count-to n))) '(0 1 2 3 4)) (map count-to '(0 1 2 3 4)))
(check (map (lambda (n) (apply list 0 (count-to n))) '(0 1 2 3 4))
       '((0) (0 1) (0 1 2) (0 1 2 3) (0 1 2 3 4)))
(check-error (apply list '(1 2 . 3)) "apply: expected a list of arguments")
(check (apply list 1 2 '(3 4)) '(1 2 3 4))
(check (apply apply list 1 '(2 (3))) '(1 2 3))
(check ((opaque apply) (opaque -) 10 '(1 2)) 7)
(check (apply + (count-to 300)) 45150)
(check (apply (lambda (a b . rest) (list a b (length rest))) (count-to 40)) '(1 2 38))
(check (let ((items (list 1 2))) (eq? items (apply (lambda all all) items))) #f)
(check-error (apply + 1 2) "apply: expected a list of arguments")
(check-error (apply + '(1 . 2)) "apply: expected a list of arguments")
(check-error (apply (opaque 5) '()) "expected a procedure to call, got 5")
(check-error (apply (opaque (lambda (x) x)) '(1 2)) "expected 1 argument, got 2")

;;; Multiple values

(check (values->list (values)) '())
(check (values->list 1) '(1))
(check (values->list (values 1 2 3)) '(1 2 3))
(check (values->list (apply values (count-to 50))) (count-to 50))
(check (+ 1 (values 2)) 3)
(check (call-with-values * -) -1)
(check (call-with-values values list) '())
(check ((opaque call-with-values) (opaque (lambda () ((opaque values) 1 2))) (opaque cons))
       '(1 . 2))
(check (values->list (begin (values 1 2) (values) (values 3 4))) '(3 4))
(check (values->list (if (opaque #t) (values 1 2) 3)) '(1 2))
(check (values->list (let loop ((n 5)) (if (= n 0) (values 'a 'b) (loop (- n 1))))) '(a b))
(check (let-values (((a . b) (values 1 2 3)) (c (values 4 5)) (() (values))) (list a b c))
       '(1 (2 3) (4 5)))
(check (let ((a 1) (b 2)) (let-values (((a b) (values b a)) ((c) a)) (list a b c))) '(2 1 1))
(check (let ((a 1) (b 2)) (let*-values (((a b) (values b a)) ((c) a)) (list a b c))) '(2 1 2))
(check (let () (define-values (a b . c) (values 1 2 3 4)) (list a b c)) '(1 2 (3 4)))
(check-error (call-with-values (opaque (lambda () (values 1 2))) (opaque (lambda (x) x)))
             ", got 2")
(check-error (let-values (((a b) ((opaque values) 1))) (list a b)) "expected 2 values, got 1")

(define (split items)
  (if (null? items)
      (values '() '())
      (let-values (((these those) (split (cdr items))))
        (values (cons (car items) those) these))))
(check (values->list (split '(1 2 3 4 5))) '((1 3 5) (2 4)))

;;; Escaping

(check (call/cc (lambda (k) 1)) 1)
(check (+ 1 (call/cc (lambda (k) (* 10 (k 2))))) 3)
(check (call/cc (lambda (k) (for-each (lambda (x) (when (< x 0) (k x))) '(5 0 -3 -4)) #f)) -3)
(check (call/cc (lambda (outer) (list (call/cc (lambda (inner) (outer 'outer)))))) 'outer)
(check (call/cc (lambda (outer) (list (call/cc (lambda (inner) (inner 'inner)))))) '(inner))
(check (values->list (call/cc (lambda (k) (k)))) '())
(check (values->list (call/cc (lambda (k) (k 1 2 3)))) '(1 2 3))
(check (values->list (call/cc (lambda (k) (values 1 2)))) '(1 2))
(check (values->list (call/cc (lambda (k) (apply k (count-to 30))))) (count-to 30))
(check (values->list (call/cc (lambda (k) (call-with-values (lambda () (values 1 2)) k)))) '(1 2))
(check (apply call/cc (list (lambda (k) (k 'applied)))) 'applied)
(check (call/cc (lambda (k) (let down ((n 500)) (if (= n 0) (k 'bottom) (list (down (- n 1)))))))
       'bottom)
(check-error (call/cc (opaque 5)) "expected a procedure to call, got 5")

;;; Re-entering

;; Calls `run` with a procedure that marks a place and returns its argument. Then returns from that
;; place again with each of `arguments`, and gives all the results of `run`.
(define (re-enter run . arguments)
  (let ((place #f) (results '()))
    (let ((result (run (lambda (x) (call/cc (lambda (k) (set! place k) x))))))
      (set! results (cons result results))
      (if (null? arguments)
          (reverse results)
          (let ((next (car arguments)))
            (set! arguments (cdr arguments))
            (place next))))))

(define (marking mark wanted)
  (lambda (x) (if (eqv? x wanted) (mark x) x)))

(check (re-enter (lambda (mark) (+ 1 (mark 1))) 10 20) '(2 11 21))
(check (re-enter (lambda (mark) (list 1 (mark 2) 3)) 'a) '((1 2 3) (1 a 3)))
(check (re-enter (lambda (mark) (vector (list 1) (mark 2))) 'a) '(#((1) 2) #((1) a)))
(check (re-enter (lambda (mark) (let ((x (* 1.5 (opaque 3.0)))) (+ (mark 1.0) x))) 2.0) '(5.5 6.5))
(check (re-enter (lambda (mark) (let down ((n 500)) (if (= n 0) (mark 0) (+ 1 (down (- n 1)))))) 7)
       '(500 507))

;; An assigned variable is one location, however often its frame is resumed; a binding is fresh.
(check (re-enter (lambda (mark) (let ((n 0)) (mark #f) (set! n (+ n 1)) n)) #f #f) '(1 2 3))
(check (map (lambda (get) (get)) (re-enter (lambda (mark) (let ((x (mark 1))) (lambda () x))) 2 3))
       '(1 2 3))
(check (re-enter (lambda (mark)
                   (do ((i 0 (+ i 1)) (sum 0 (+ sum ((marking mark 2) i)))) ((= i 5) sum)))
                 100)
       '(10 108))

;; Earlier results of the mapping procedures are not changed by later returns.
(check (re-enter (lambda (mark) (map (marking mark 2) '(1 2 3))) 'a 'b) '((1 2 3) (1 a 3) (1 b 3)))
(check (re-enter (lambda (mark) (map (lambda (x y) ((marking mark 22) (+ x y))) '(1 2) '(10 20))) 0)
       '((11 22) (11 0)))
(check (re-enter (lambda (mark) (vector-map (marking mark 2) '#(1 2 3))) 'a) '(#(1 2 3) #(1 a 3)))
(check (re-enter (lambda (mark) (string-map (marking mark #\b) "abc")) #\x) '("abc" "axc"))
(define (marking-first mark x) (lambda (first . rest) ((marking mark x) first)))
(check (re-enter (lambda (mark) (map (marking-first mark 2) '(1 2) '(3 4) '(5 6))) 'a)
       '((1 2) (1 a)))
(check (re-enter (lambda (mark) (vector-map (marking-first mark 2) '#(1 2) '#(3 4 5))) 'a)
       '(#(1 2) #(1 a)))
(check (re-enter (lambda (mark) (string-map (marking-first mark #\b) "abc" "wxyz")) #\λ)
       '("abc" "aλc"))
(check (notes-of (lambda (note)
                   (re-enter (lambda (mark) (for-each (lambda (x) (note ((marking mark 2) x)))
                                                      '(1 2 3)))
                             'a)))
       '(1 2 3 a 3))

(check (((call/cc (lambda (k) k)) (lambda (x) x)) 'twice) 'twice)
(check (((call/cc call/cc) (lambda (x) x)) 'twice) 'twice)

(define (leaf-generator tree)
  (define return #f)
  (define (resume ignored)
    (let visit ((tree tree))
      (cond ((pair? tree) (visit (car tree)) (visit (cdr tree)))
            ((not (null? tree)) (call/cc (lambda (k) (set! resume k) (return tree))))))
    (return 'end))
  (lambda () (call/cc (lambda (k) (set! return k) (resume #f)))))

(define (same-leaves? a b)
  (let ((next-a (leaf-generator a)) (next-b (leaf-generator b)))
    (let loop ()
      (let* ((x (next-a)) (y (next-b)))
        (and (eqv? x y) (or (eq? x 'end) (loop)))))))
(check (same-leaves? '((1 2) (3 (4)) 5) '(1 (2 (3 (4 (5)))))) #t)
(check (same-leaves? '((1 2) 3) '(1 (2 4))) #f)

(define (right-triangles limit)
  (let ((choices '()) (found '()))
    (define (choose low)
      (let next ((n low))
        (cond ((> n limit) (backtrack))
              ((call/cc (lambda (k) (set! choices (cons k choices)) #t)) n)
              (else (next (+ n 1))))))
    (define (backtrack)
      (let ((k (car choices)))
        (set! choices (cdr choices))
        (k #f)))
    (when (call/cc (lambda (k) (set! choices (list k)) #t))
      (let* ((a (choose 1)) (b (choose a)) (c (choose b)))
        (when (= (+ (square a) (square b)) (square c))
          (set! found (cons (list a b c) found)))
        (backtrack)))
    (reverse found)))
(check (right-triangles 10) '((3 4 5) (6 8 10)))

;;; dynamic-wind

(define (wind note name thunk)
  (dynamic-wind (lambda () (note (list 'in name))) thunk (lambda () (note (list 'out name)))))

(check (notes-of (lambda (note) (note (wind note 'a (lambda () (note 'body) 'result)))))
       '((in a) body (out a) result))
(check (values->list (dynamic-wind list (lambda () (values 1 2 3)) (lambda () (values 4 5))))
       '(1 2 3))
(check (values->list (dynamic-wind list values list)) '())
(check (values->list (call/cc (lambda (k) (dynamic-wind list (lambda () (k 1 2)) values)))) '(1 2))

;; Leaving runs the inner after thunks first, and entering the outer before thunks.
(check (notes-of (lambda (note)
                   (call/cc (lambda (k)
                              (wind note 'a (lambda () (wind note 'b (lambda () (k 0)))))))))
       '((in a) (in b) (out b) (out a)))
(check (notes-of (lambda (note)
                   (re-enter (lambda (mark)
                               (wind note 'a (lambda () (wind note 'b (lambda () (mark 0))))))
                             1)))
       '((in a) (in b) (out b) (out a) (in a) (in b) (out b) (out a)))

;; A jump within an extent runs nothing, and one between siblings leaves their parent alone.
(check (notes-of (lambda (note) (wind note 'a (lambda () (re-enter (lambda (mark) (mark 0)) 1 2)))))
       '((in a) (out a)))
(check (notes-of (lambda (note)
                   (wind note 'parent
                         (lambda ()
                           (let ((k (wind note 'a (lambda () (call/cc values)))))
                             (when k (wind note 'b (lambda () (k #f)))))))))
       '((in parent) (in a) (out a) (in b) (out b) (in a) (out a) (out parent)))

;; Two extents with the same thunks are still two extents.
(check (notes-of (lambda (note)
                   (let* ((in (lambda () (note 'in)))
                          (out (lambda () (note 'out)))
                          (k (dynamic-wind in (lambda () (call/cc values)) out)))
                     (when k (dynamic-wind in (lambda () (k #f)) out)))))
       '(in out in out in out))

;; The before and after thunks run outside the extent that they guard.
(check (notes-of (lambda (note)
                   (call/cc (lambda (k)
                              (dynamic-wind (lambda () (note 'in) (k 0))
                                            (lambda () (note 'body))
                                            (lambda () (note 'out)))))))
       '(in))
(check (notes-of (lambda (note)
                   (note (call/cc (lambda (k)
                                    (wind note 'a
                                          (lambda ()
                                            (dynamic-wind list
                                                          (lambda () (k 'first))
                                                          (lambda ()
                                                            (note 'out)
                                                            (k 'second))))))))))
       '((in a) out (out a) second))

;;; Coming back into a value of a letrec assigns all its variables again, in the same locations

(check (let ((back #f))
         (letrec ((a (list 'a))
                  (b (call/cc (lambda (k) (set! back k) 'first))))
           (when (eq? b 'first)
             (set! a 'changed)
             (back 'second))
           (list a b)))
       '((a) second))

(check (let ((back #f) (read-earlier #f))
         (letrec ((x (call/cc (lambda (k) (set! back k) 1))))
           (unless read-earlier
             (set! read-earlier (lambda () x))
             (back 2))
           (read-earlier)))
       2)

(check-done)
