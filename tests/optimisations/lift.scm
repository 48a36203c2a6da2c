;;; A local procedure that is only called takes its free variables as arguments.
(import (scheme base) (scheme write))

(define (scale-tree tree factor)
  (define (walk node)
    (cond ((pair? node) (cons (walk (car node)) (walk (cdr node))))
          ((number? node) (* node factor))
          (else node)))
  (walk tree))
; fires: lift low scale-tree removes allocate

(write (map scale-tree '((1 (2))) '(3)))
(newline) ; out: ((3 (6)))
