;;; Writes programs of many shapes, at any size.
;;;
;;;   generate.scm                the names of the shapes
;;;   generate.scm NAME SIZE      a program whose text is in proportion to SIZE
;;;
;;; Each program checks its own result, and fails if that is wrong. To add a shape, give its forms
;;; for a size `n`, and the value that the last of them must have.

(import (scheme base) (scheme process-context) (scheme write))

(define shapes '())

(define-syntax define-shape
  (syntax-rules ()
    ((_ (name n) expected forms)
     (set! shapes (cons (cons 'name (lambda (n) (values expected forms))) shapes)))))

(define (times n make)
  (do ((i (- n 1) (- i 1)) (all '() (cons (make i) all))) ((< i 0) all)))

;; (wrap 0 (wrap 1 ... innermost))
(define (nest n wrap innermost)
  (do ((i (- n 1) (- i 1)) (form innermost (wrap i form))) ((< i 0) form)))

(define (name prefix i) (string->symbol (string-append prefix (number->string i))))
(define (v i) (name "v" i))
(define (p i) (name "p" i))
(define (sum-below n) (/ (* n (- n 1)) 2))

;; In each program, (opaque x) gives x by a call that the compiler cannot see into.
(define preamble
  '((import (scheme base) (scheme case-lambda) (scheme complex))
    (define opaque #f)
    (set! opaque (lambda (x) x))))

;; The forms of a program that evaluates `body` in a procedure, where x is 1.
(define (in-procedure . body)
  `((define (main x) ,@body)
    ((opaque main) 1)))

(define (opaque-bindings n) (times n (lambda (i) `(,(v i) (opaque ,i)))))

;;; Cyclic

(define (states n)
  (times n (lambda (i)
             `(define (,(p i) n)
                (cond ((= n 0) 0)
                      ((odd? n) (,(p (modulo (+ (* i 7) 1) n)) (- n 1)))
                      (else (,(p (modulo (+ (* i 13) 3) n)) (- n 1))))))))

(define (enter-each n) `(apply + (map (lambda (state) (state 100)) (list ,@(times n p)))))

(define-shape (state-machine n) 0 `(,@(states n) ,(enter-each n)))

(define-shape (local-state-machine n) 0 (apply in-procedure `(,@(states n) ,(enter-each n))))

(define-shape (state-machine-in-closures n) (* 2 n)
  (apply in-procedure
         `(,@(times n (lambda (i)
                        `(define (,(p i) n sum)
                           (cond ((= n 0) sum)
                                 ((odd? n) (,(p (modulo (+ i 1) n)) (- n 1) (+ sum x)))
                                 (else (,(p (modulo (* i 3) n)) (- n 1) (+ sum x)))))))
           (p0 ,(* 2 n) 0))))

(define-shape (mutual-recursion n) (* 5 n)
  `(,@(times n (lambda (i)
                 `(define (,(p i) n)
                    (cond ((= n 0) 0)
                          ((odd? n) (+ 1 (,(p (modulo (+ i 1) n)) (- n 1))))
                          (else (+ 1 (,(p (modulo (+ i 2) n)) (- n 1))))))))
    (apply + (map (lambda (each) (each 5)) (list ,@(times n p))))))

(define-shape (cons-cycle n) 2000
  (let ((count (quotient n 5)))
    `(,@(times count (lambda (i)
                       `(define (,(p i) n)
                          (cond ((= n 0) '())
                                ((odd? n) (cons n (,(p (modulo (+ i 1) count)) (- n 1))))
                                (else (cons ,i (,(p (modulo (+ i 2) count)) (- n 1))))))))
      (apply max (map (lambda (each) (length (each 2000))) (list p0 p1))))))

(define-shape (many-cons-calls n) 1000
  `((define (walk n)
      (if (= n 0)
          '()
          (case (modulo n ,n) ,@(times n (lambda (i) `((,i) (cons ,i (walk (- n 1)))))))))
    (length (walk 1000))))

;;; Long

(define-shape (ladder-of-procedures n) 0
  `(,@(times n (lambda (i)
                 `(define (,(p i) n)
                    (cond ((= n 0) 0)
                          ((odd? n) (,(p (+ i 1)) (- n 1)))
                          (else (,(p (+ i 2)) (- n 1)))))))
    (define (,(p n) n) 0)
    (define (,(p (+ n 1)) n) 0)
    ,(enter-each n)))

(define-shape (guard-tests n) n
  `((define passed 0)
    ,@(times n (lambda (i)
                 `(guard (e (#t (set! passed -1)))
                    (if (equal? (+ (opaque ,i) 1) ,(+ i 1))
                        (set! passed (+ passed 1))
                        (raise 'failed)))))
    passed))

(define-shape (long-body n) n
  (apply in-procedure
         `((define count 0)
           ,@(times n (lambda (i) `(when (< x (opaque ,(+ i 2))) (set! count (+ count 1)))))
           count)))

(define-shape (long-cond n) (* 2 (- n 1))
  `((define (choose x) (cond ,@(times n (lambda (i) `((= x ,i) (* x 2)))) (else #f)))
    ((opaque choose) ,(- n 1))))

(define-shape (long-case n) (- n 1)
  `((define (choose x) (case x ,@(times n (lambda (i) `((,(v i) ,(p i)) ,i))) (else #f)))
    ((opaque choose) ',(v (- n 1)))))

(define-shape (long-and n) #t (in-procedure `(and ,@(times n (lambda (i) `(< x ,(+ i 2)))))))

(define-shape (long-or n) #f (in-procedure `(or ,@(times n (lambda (i) `(memv x '(,(+ i 2))))))))

(define-shape (long-let* n) (+ n 1)
  (in-procedure `(let* ((v0 x) ,@(times n (lambda (i) `(,(v (+ i 1)) (+ ,(v i) x))))) ,(v n))))

(define-shape (long-let*-all-live n) (sum-below n)
  (in-procedure `(let* ,(times n (lambda (i) `(,(v i) (if (opaque x) (opaque ,i) 0))))
                   (+ ,@(times n v)))))

(define-shape (many-definitions n) (sum-below n)
  (apply in-procedure
         `(,@(times n (lambda (i) `(define (,(p i)) ,(v i))))
           ,@(times n (lambda (i) `(define ,(v i) (opaque ,i))))
           (apply + (map (lambda (get) (get)) (list ,@(times n p)))))))

(define-shape (many-loops n) (* 3 n)
  (in-procedure
   `(+ ,@(times n (lambda (i) '(do ((k 0 (+ k 1)) (sum 0 (+ sum x))) ((= k 3) sum)))))))

;; Each passes its procedure on, and so may be tailored to it.
(define-shape (ladder-of-walkers n) (* 2 n)
  `(,@(times n (lambda (i)
                 `(define (,(p i) f items)
                    (if (null? items)
                        ,(if (= i 0) 0 `(,(p (- i 1)) f '(1)))
                        (+ (f (car items)) (,(p i) f (cdr items)))))))
    (,(p (- n 1)) (lambda (x) (+ x 1)) (opaque '(1)))))

(define-shape (long-chain-of-pairs n) n
  (in-procedure `(let* ((pair (cons 0 x)) ,@(times n (lambda (i) '(pair (cons (+ (car pair) 1) x)))))
                   (car pair))))

(define-shape (long-complex-sum n) #t
  (in-procedure `(let* ((z (make-rectangular 0. (inexact x)))
                        ,@(times n (lambda (i) '(z (+ z +1.i)))))
                   (= (imag-part z) ,(+ n 1)))))

;; Past some hundreds, each call costs a quarter more, once and for all: see SPLITTING_SIZE_LIMIT.
(define-shape (many-curried-calls n) (* 2 (quotient n 8))
  `((define (add a) (lambda (b) (+ a b)))
    ,@(in-procedure `(let ((f (opaque add)) (sum (list 0)))
                       ,@(times (quotient n 8) (lambda (i) '(set-car! sum ((f (car sum)) 2))))
                       (car sum)))))

;;; Wide

(define-shape (wide-dispatch n) (- n 1)
  `(,@(times n (lambda (i) `(define-record-type ,(name "t" i) (,(v i)) ,(p i))))
    ,@(in-procedure `(let ((record (opaque (,(v (- n 1))))))
                       (cond ,@(times n (lambda (i) `((,(p i) record) ,i))))))))

(define-shape (table-of-lambdas n) n
  `((define table (list ,@(times n (lambda (i) `(cons ',(v i) (lambda (x) (+ x ,i)))))))
    ((cdr (assq ',(v (- n 1)) table)) 1)))

(define (rows n) (times n (lambda (i) (list (v i) (list 'unquote `(+ x ,i))))))

(define-shape (quasiquoted-rows n) n
  (in-procedure `(cadr (assq ',(v (- n 1)) ,(list 'quasiquote (rows n))))))

(define-shape (quasiquoted-vector n) n
  `((define x (opaque 1))
    (cadr (vector-ref ,(list 'quasiquote (list->vector (rows n))) ,(- n 1)))))

(define-shape (wide-call n) (sum-below n)
  (in-procedure `((opaque +) ,@(times n (lambda (i) `(opaque ,i))))))

(define-shape (wide-comparison n) #t
  (in-procedure `(< ,@(times n (lambda (i) `(+ x ,i))))))

(define-shape (wide-values n) (sum-below n)
  (in-procedure `(let-values ((,(times n v) (opaque (values ,@(times n (lambda (i) `(opaque ,i)))))))
                   (apply + ,@(times n (lambda (i) `(* x ,(v i)))) '()))))

(define-shape (wide-let-with-exits n) (- n 1)
  (in-procedure `(let ,(opaque-bindings n)
                   (cond ,@(times n (lambda (i) `((= ,(v i) ,(- n 1)) (* x (opaque ,(v i))))))))))

(define-shape (wide-let-assigned n) (+ n (sum-below n))
  (in-procedure `(let ,(times n (lambda (i) `(,(v i) ,i)))
                   ,@(times n (lambda (i) `(when (= x 1) (set! ,(v i) (+ ,(v i) 1)))))
                   (+ ,@(times n v)))))

(define-shape (wide-loop n) (* 3 n)
  (in-procedure `(do ((k 0 (+ k 1)) ,@(times n (lambda (i) `(,(v i) 0 (+ ,(v (- n i 1)) x)))))
                     ((= k 3) (+ ,@(times n v))))))

(define-shape (wide-record n) (sum-below n)
  `((define-record-type wide (make-wide ,@(times n v)) wide? ,@(times n (lambda (i) `(,(v i) ,(p i)))))
    ,@(in-procedure `(let ((record (opaque (make-wide ,@(times n (lambda (i) `(* x ,i)))))))
                       (+ ,@(times n (lambda (i) `(,(p i) record))))))))

(define-shape (many-closures n) (sum-below n)
  (in-procedure `(let ,(opaque-bindings n)
                   (apply + (map (lambda (get) (get))
                                 (list ,@(times n (lambda (i) `(lambda () (* x ,(v i)))))))))))

(define-shape (wide-closure n) n
  (in-procedure `(let ,(opaque-bindings n)
                   ((opaque (lambda (key)
                              (case key ,@(times n (lambda (i) `((,i) (+ (opaque x) ,(v i))))))))
                    ,(- n 1)))))

(define-shape (many-clauses n) 1
  `((define choose (case-lambda ,@(times n (lambda (i) `((a b) (+ a ,i)))) ((a) a)))
    ((opaque choose) 1)))

;;; Deep

(define-shape (nested-arguments n) (sum-below n)
  (in-procedure (nest n (lambda (i inner) `(+ (opaque ,i) ,inner)) 0)))

(define-shape (nested-ifs n) n
  (in-procedure (nest n (lambda (i inner) `(+ x (if (< x ,(+ i 2)) ,inner 0))) 0)))

(define-shape (nested-lets n) (sum-below n)
  (in-procedure (nest n (lambda (i inner) `(let ((,(v i) (opaque ,i))) (+ ,inner ,(v i)))) 0)))

(define-shape (nested-loops n) 1
  (in-procedure (nest n
                      (lambda (i inner)
                        `(do ((k 0 (+ k 1)) (result 0 ,inner)) ((= k x) result)))
                      'x)))

(define-shape (nested-constructors n) (* 8 n)
  `((define (walk x)
      (if (= x 0) '() ,(nest n (lambda (i inner) `(cons (opaque x) ,inner)) '(walk (- x 1)))))
    (length (walk 8))))

;; It starts on a deep stack, so that each loop is compiled in the same versions at any size.
(define-shape (nested-cons-loops n) 1
  `((define (sink depth x)
      (if (> depth 0)
          (* x (sink (- depth 1) x))
          (length ,(nest n
                         (lambda (i inner)
                           `(let loop ((k 0)) (if (= k x) '() (cons ,inner (loop (+ k 1))))))
                         'x))))
    ((opaque sink) 2000 1)))

(define-shape (nested-lambdas n) (+ n 1)
  `((define (bind value next) (next value))
    ,@(in-procedure
       `(let ((v0 x))
          ,(nest n (lambda (i inner) `((opaque bind) (+ ,(v i) x) (lambda (,(v (+ i 1))) ,inner)))
                 (v n))))))

(define-shape (nested-receivers n) (+ n 1)
  `((define (bind value next) (if value (next value) #f))
    ,@(in-procedure
       `(let ((v0 x))
          ,(nest n (lambda (i inner) `(bind (+ ,(v i) x) (lambda (,(v (+ i 1))) ,inner))) (v n))))))

(define-shape (nested-walks n) 1
  (in-procedure '(define count 0)
                (nest n (lambda (i inner) `(for-each (lambda (,(v i)) ,inner) (opaque '(1))))
                      '(set! count (+ count 1)))
                'count))

(define-shape (nested-guards n) n
  (in-procedure (nest n (lambda (i inner) `(+ x (guard (e ((eqv? e ,i) 0)) ,inner))) 0)))

(define-shape (nested-exits n) n
  (in-procedure (nest n (lambda (i inner) `(call/cc (lambda (k) (+ x (if (= x 0) (k 0) ,inner))))) 0)))

(define-shape (nested-captures n) n
  (in-procedure
   (nest n (lambda (i inner) `(call/cc (lambda (k) (opaque (lambda () (k 0))) (+ x ,inner)))) 0)))

;;; Made by macros

(define-shape (macro-made-machine n) 'accepted
  `((define-syntax automaton
      (syntax-rules ()
        ((_ start (state (symbol next) ...) ...)
         (letrec ((state (lambda (input)
                           (if (null? input)
                               'accepted
                               (case (car input) ((symbol) (next (cdr input))) ... (else #f)))))
                  ...)
           start))))
    ((automaton p0 ,@(times n (lambda (i)
                                `(,(p i) (a ,(p (modulo (+ i 1) n))) (b ,(p (modulo (* i 5) n)))))))
     (make-list ,n 'a))))

(define-shape (macro-made-matcher n) (- n 1)
  `((define-syntax match-pairs
      (syntax-rules ()
        ((_ subject ()) #f)
        ((_ subject ((key result) more))
         (let ((fail (lambda () (match-pairs subject more))))
           (if (pair? subject) (if (eqv? (car subject) key) result (fail)) (fail))))))
    (define (choose x) (match-pairs x ,(nest n (lambda (i more) `((,i ,i) ,more)) '())))
    ((opaque choose) '(,(- n 1)))))

(define-shape (nested-plain-macros n) n
  `((import (ringtail macros))
    (define-macro (plus-one e) (list '+ 1 e))
    ,(nest n (lambda (i inner) `(plus-one ,inner)) 0)))

(define-shape (macros-with-helpers n) n
  `((import (ringtail macros))
    (define (p0) 0)
    ,@(times n (lambda (i)
                 `(begin (define (,(p (+ i 1))) (+ 1 (,(p i))))
                         (define-macro (,(v (+ i 1))) (,(p (+ i 1)))))))
    (,(v n))))

(define (write-program shape size)
  (let-values (((expected forms) (shape size)))
    (let next ((forms (append preamble forms)))
      (write (if (pair? (cdr forms))
                 (car forms)
                 `(let ((result ,(car forms)))
                    (unless (equal? result ',expected) (error "wrong result:" result)))))
      (newline)
      (when (pair? (cdr forms)) (next (cdr forms))))))

(let ((arguments (cdr (command-line))))
  (if (null? arguments)
      (for-each (lambda (shape) (write (car shape)) (newline)) (reverse shapes))
      (write-program (cdr (assq (string->symbol (car arguments)) shapes))
                     (string->number (cadr arguments)))))
