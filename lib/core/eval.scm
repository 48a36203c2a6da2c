;;; Running top-level forms: those of a program, of eval and of load.

;; A form is a thunk, or a root slot and the value to put there. The last is a tail call.
(define (%run-forms forms)
  (cond ((null? forms) (if #f #f))
        ((pair? (car forms))
         (%define! (caar forms) (cdar forms))
         (%run-forms (cdr forms)))
        ((null? (cdr forms)) ((car forms)))
        (else
         (let ((form (car forms)) (rest (cdr forms)))
           (form)
           (%run-forms rest)))))

(define eval
  (case-lambda
    ((expression) (eval expression (interaction-environment)))
    ((expression environment) (%run-forms (%eval expression environment)))))

;; A form at a time, so that each can use the macros and imports of those before it.
(define load
  (case-lambda
    ((file) (load file (interaction-environment)))
    ((file environment)
     (define (open file can-retry?)
       (%load file environment can-retry?))
     (let loop ((position (%open-file open file)))
       (let ((step (%load-next position environment)))
         (when step
           (%run-forms (car step))
           (loop (cdr step))))))))
