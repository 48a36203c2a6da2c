;;; Whole programs: a few globals, and a procedure that is called on several sets of arguments.

(define (define-constant s)
  (let* ((type (random-type))
         (global (fresh-variable type (if (chance? 50) 'assignable 'bounded))))
    (values `((define ,(variable-name global)
                ,(replaceable
                  (if (and (memq type numeric) (chance? 40))
                      `(,(pick '(+ - * max))
                        ,@(tabulate (between 1 3) (lambda () (constant type))))
                      (constant type)))))
            (list global))))

;; The compiler guesses differently once it has seen an inexact number anywhere in the file. So one
;; run of seeds in four mentions none, and gets them from strings instead.
(define seeds-in-a-run 50)

(define (argument type)
  (replaceable
   (if (and (eq? type 'real) (not (floats-allowed?)) (chance? 30))
       `(string->number ,(number->string (float-constant)))
       (constant type))))

(define (generate seed)
  (seed! seed)
  (choose-palette! (< (modulo (quotient seed seeds-in-a-run) 4) 3))
  (set! names-made 0)
  (set! cost 0)
  (let*-values (((top) (make-scope '() (between 4 7) 1))
                ((forms globals)
                 (definitions (at-depth top 4) (random 4)
                              (list define-procedure define-recursion define-constant)))
                ((types) (tabulate (between 2 5) random-type))
                ((parameters) (map (lambda (type) (fresh-variable type 'bounded)) types))
                ((s) (extend top (append parameters globals))))
    `(,@forms
      (define (main ,@(names parameters))
        ,@(note-calls s globals)
        (values ,@(map optional (tabulate 2 (lambda () (expression s (random-type)))))
                ,@(map optional (names parameters))))
      ,@(tabulate 6 (lambda () (optional `(observe main ,@(map argument types))))))))
