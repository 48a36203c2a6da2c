;;; Nests each kind of form deeper and deeper until it is refused. The steps are small, so that
;;; some depths get past the expander and reach the limit in a later pass.
(import (scheme base) (scheme eval) (scheme write))

(define (nest wrap depth)
  (do ((i 0 (+ i 1)) (form 'x (wrap form))) ((= i depth) form)))

(define (runs? form)
  (guard (e ((and (error-object? e)
                  (member (string-copy (error-object-message e) 0 13)
                          '("the code is n" "a procedure i" "machine code " "this form is "
                            "out of memory")))
             #f))
    ((eval `(lambda (x) ,form) (environment '(scheme base))) 1)
    #t))

(define (deepen wrap)
  (unless (runs? (nest wrap 20))
    (error "refused too soon:" (wrap 'x)))
  (let loop ((depth 100))
    (when (runs? (nest wrap depth))
      (loop (* depth 2))))
  (when (runs? (nest wrap 200000))
    (error "not refused:" (wrap 'x))))

(for-each deepen
          (list (lambda (form) `(- ,form))
                (lambda (form) `(if ,form x #f))
                (lambda (form) `(let ((x (list x))) ,form))
                (lambda (form) `(lambda () ,form))
                (lambda (form) `(let () (define (f) ,form) (f)))
                (lambda (form) (list 'quasiquote (list 1 (list 'unquote form))))))
(display "every nest was run or refused\n")
