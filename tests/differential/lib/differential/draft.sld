;;; Drafts: programs with marks that say how they may be made smaller.
;;;
;;;   (? expression)   may become a constant, or one of the marked expressions inside it
;;;   (?? item)        may be left out of its list
;;;
;;; What makes a program terminate is never marked, so every reduction of a draft terminates too.

(define-library (differential draft)
  (export replaceable optional finish reductions)
  (import (scheme base))
  (begin
    (define (replaceable expression) (list '? expression))
    (define (optional item) (list '?? item))

    (define (marked? mark x)
      (and (pair? x) (eq? (car x) mark)))

    (define (finish draft)
      (cond ((or (marked? '? draft) (marked? '?? draft)) (finish (cadr draft)))
            ((pair? draft) (cons (finish (car draft)) (finish (cdr draft))))
            (else draft)))

    (define (outermost-replaceables draft)
      (cond ((marked? '? draft) (list draft))
            ((pair? draft)
             (append (outermost-replaceables (car draft)) (outermost-replaceables (cdr draft))))
            (else '())))

    (define (replacements expression)
      (if (pair? expression)
          (append (map replaceable '(1 #f)) (outermost-replaceables expression))
          (if (memv expression '(1 #f)) '() (list (replaceable 1)))))

    ;; Thunks that each make the draft with one step of reduction, outer steps before inner ones.
    (define (reductions draft)
      (define found '())
      (define (offer! rebuild part)
        (set! found (cons (lambda () (rebuild part)) found)))
      (let walk ((x draft) (rebuild (lambda (whole) whole)))
        (when (marked? '? x)
          (for-each (lambda (smaller) (offer! rebuild smaller)) (replacements (cadr x))))
        (when (pair? x)
          (when (marked? '?? (car x))
            (offer! rebuild (cdr x)))
          (walk (car x) (lambda (head) (rebuild (cons head (cdr x)))))
          (walk (cdr x) (lambda (tail) (rebuild (cons (car x) tail))))))
      (reverse found))))
