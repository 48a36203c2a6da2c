;;; Large forms, and both sides of the limit on nesting.
; heavy
(import (scheme base) (scheme eval) (tests check))

(define (run form) (eval form (environment '(scheme base))))
(define (tabulate count make)
  (do ((i (- count 1) (- i 1)) (all '() (cons (make i) all))) ((< i 0) all)))
(check (run `(let ((n 4999)) (cond ,@(tabulate 5000 (lambda (i) `((= n ,i) ,i)))))) 4999)
(check (run `(let* ((n 0) ,@(tabulate 2000 (lambda (i) '(n (+ n 1))))) n)) 2000)
(check (run (list 'quasiquote (tabulate 100 (lambda (i) (if (= i 50) ',@(list 0 0) i)))))
       (tabulate 101 (lambda (i) (cond ((< i 50) i) ((> i 51) (- i 1)) (else 0)))))

(define (nested depth)
  (do ((i 0 (+ i 1)) (form 1 (list '- form))) ((= i depth) form)))
(check (run (nested 200)) 1)
(check-error (run (nested 100000)) "nested too deeply")
(check (length (run (list 'quote (nested 100000)))) 2)

(check-done)
