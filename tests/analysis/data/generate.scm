;;; Writes random programs for tests/analysis/run-properties.
;;;
;;; Usage: ringtail generate.scm SEED COUNT
;;;
;;; It makes COUNT of each of three kinds, in the current folder:
;;;
;;;   tail-N.scm     a ring of procedures that only ever tail-call each other
;;;   mixed-N.scm    the same, but any call may have something waiting for it
;;;   bounded-N.scm  procedures with frames of many sizes and no growing cycle, under `main`
(import (scheme base) (scheme file) (scheme process-context) (scheme write))

(define state (string->number (list-ref (command-line) 1)))

(define (random limit)
  (set! state (modulo (+ (* state 1103515245) 12345) 2147483648))
  (modulo (quotient state 65536) limit))

(define (pick items) (list-ref items (random (length items))))

(define (times count make)
  (let loop ((i 0) (made '()))
    (if (= i count) (reverse made) (loop (+ i 1) (cons (make i) made)))))

(define (numbered prefix number)
  (string->symbol (string-append prefix (number->string number))))

(define (fill template hole)
  (cond ((eq? template '_) hole)
        ((pair? template) (cons (fill (car template) hole) (fill (cdr template) hole)))
        (else template)))

;;; Rings

(define tail-contexts
  '((if (< n 0) 0 _) (cond ((< n 0) 0) (else _)) (case n ((-1) 0) (else _)) (and n _) (or #f _)
    (when n 1 _) (unless #f _) (let ((a n)) _) (let* ((a n) (b a)) _) (letrec ((a 1)) _)
    (let-values (((a b) (values n n))) _) (begin (helper 2) _) (do ((i 0 (+ i 1))) ((= i 2) _))
    (let again ((i 0)) (if (< i 2) (again (+ i 1)) _)) ((lambda () _)) (apply (lambda () _) '())
    (let () (define (next) _) (next)) (call/cc (lambda (k) _)) (cond (n => (lambda (a) _)))
    (call-with-values (lambda () n) (lambda (a) _)) (guard (e (#t _)) (raise 1))
    (((curried (a b) _) 1) 2) (just-call (lambda () _))))

(define waiting-contexts
  '((+ 1 _) (if _ 1 2) (let ((a _)) a) (begin _ 1) (or _ 1) (guard (e (#f 0)) _)
    (parameterize () _) (dynamic-wind list (lambda () _) list) (force (delay _))
    (with-exception-handler list (lambda () _)) (car (map (lambda (a) _) '(1)))
    (call-with-values (lambda () _) +) (call-and-wait (lambda () _))
    (let ((box (vector (lambda () _)))) (+ 1 ((vector-ref box 0))))
    (let ((g #f)) (set! g (lambda () _)) (- (g))) (- (let again () _))))

(define (ring mixed?)
  (define size (+ 1 (random 3)))
  (define (call target)
    (do ((depth (random 4) (- depth 1))
         (call `(,(numbered "f" target) (- n 1))
               (fill (pick (if (and mixed? (= 0 (random 4))) waiting-contexts tail-contexts))
                     call)))
        ((= depth 0) call)))
  `((import (scheme base) (scheme lazy) (ringtail tail) (srfi 232))
    (define (helper n) (if (= n 0) 0 (+ 1 (helper (- n 1)))))
    (define (just-call thunk) (thunk))
    (define (call-and-wait thunk) (+ 1 (thunk)))
    ,@(times size
             (lambda (i)
               `(,(if (= i 0) 'define-tailrec 'define) (,(numbered "f" i) n)
                 (cond ((= n 0) 0)
                       ((= 0 (remainder n 3)) ,(call (random size)))
                       (else ,(call (modulo (+ i 1) size)))))))
    (f0 30000)))

;;; Programs with a bound

;; `callees` has the name and the number of parameters of each procedure that may be called.
(define (expression depth variables callees)
  (define (part) (expression (- depth 1) variables callees))
  (define (leaf) (expression 0 variables callees))
  (define (under names) (expression (- depth 1) (append names variables) callees))
  (case (if (= depth 0) (random 2) (+ 2 (random 12)))
    ((0) (pick variables))
    ((1) (pick `(3 1.5 (vector-ref cell 0) ,@variables)))
    ((2) `(,(pick '(+ - max)) ,(part) ,(part) ,(leaf)))
    ((3) `(quotient (exact (round ,(part))) (+ 1 (abs (exact (round ,(leaf)))))))
    ((4) `(if (< ,(leaf) ,(leaf)) ,(part) ,(part)))
    ((5) (let ((names (times (+ 1 (random 12)) (lambda (i) (numbered "t" i)))))
           `(let ,(map (lambda (name) `(,name (+ ,(leaf) 1))) names)
              (min ,(under names) ,@names))))
    ((6) `(do ((i 0 (+ i 1)) (total 0 (+ total ,(under '(i))))) ((= i 2) total)))
    ((7) `(let ((local (lambda (x) ,(under '(x))))) (+ (local ,(leaf)) (local 2))))
    ((8) `(begin (vector-set! cell 1 (list ,(part))) (length (vector-ref cell 1))))
    ((9) `(letrec ((ping (lambda (i) (if (= i 0) ,(part) (pong (- i 1)))))
                   (pong (lambda (i) (if (= i 0) ,(leaf) (ping (- i 1))))))
            (ping 4)))
    (else (if (null? callees)
              (part)
              (let ((callee (pick callees)))
                `(,(car callee) ,@(times (cdr callee) (lambda (i) (leaf)))))))))

(define (bounded)
  (let loop ((count 0) (callees '()) (definitions '()))
    (let* ((last? (= count 5))
           (name (if last? 'main (numbered "p" count)))
           (parameters (times (+ 1 (random 10)) (lambda (i) (numbered "a" i))))
           (definitions (cons `(define (,name ,@parameters)
                                 ,(expression (+ 1 (random 3)) parameters callees))
                              definitions)))
      (if last?
          `((import (scheme base))
            (define cell (vector 2 '()))
            ,@(reverse definitions)
            (main ,@(map (lambda (parameter) (pick '(1 2 2.5))) parameters))
            (vector-set! cell 0 0)) ; so that the form before is not the last, which is tail-called
          (loop (+ count 1) (cons (cons name (length parameters)) callees) definitions)))))

(define (save kind number forms)
  (with-output-to-file (string-append kind "-" (number->string number) ".scm")
    (lambda () (for-each (lambda (form) (write form) (newline)) forms))))

(do ((number (string->number (list-ref (command-line) 2)) (- number 1))) ((= number 0))
  (save "tail" number (ring #f))
  (save "mixed" number (ring #t))
  (save "bounded" number (bounded)))
