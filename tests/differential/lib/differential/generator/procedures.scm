;;; Rules for making and calling procedures.
;;;
;;; A signature is the list of a result type and parameter types. A parameter of the type `count`
;;; bounds a recursion.

(define make-signature cons)
(define signature-result car)
(define signature-parameters cdr)

(define unknown-cost 30)                ; assumed of a procedure that is a parameter

(define (random-signature)
  (make-signature
   (random-type)
   (tabulate (if (chance? 20) (between 6 13) (random 4))
             (lambda ()
               (if (chance? 8) (make-signature 'real '(real)) (random-type))))))

(define (parameters-of signature)
  (map (lambda (type)
         (fresh-variable type (if (pair? type) unknown-cost (and (chance? 12) 'assignable))))
       (signature-parameters signature)))

(define (clause s signature)
  (let* ((parameters (parameters-of signature))
         (body (expression (extend s parameters) (signature-result signature))))
    (if (> (length parameters) 5)
        `(,(names parameters) ,(note-variables parameters) ,body)
        `(,(names parameters) ,body))))

;; Takes the last few arguments as a list.
(define (rest-clause s signature)
  (let* ((parameters (parameters-of signature))
         (surplus (list-tail parameters (random (+ (length parameters) 1))))
         (required (reverse (list-tail (reverse parameters) (length surplus)))))
    `((,@(names required) . rest)
      (apply (lambda ,(names surplus)
               ,(expression (extend s parameters) (signature-result signature)))
             rest))))

(define (lambda-expression s signature)
  (cond ((chance? 75) `(lambda ,@(clause s signature)))
        ((chance? 50) `(lambda ,@(rest-clause s signature)))
        (else
         `(case-lambda
            ,(optional `((extra ,@(names (parameters-of signature))) (raise extra)))
            ,(if (chance? 50) (clause s signature) (rest-clause s signature))
            ,(optional '(others (raise others)))))))

(define (procedure-expression s signature)
  (let ((known (find-variable s (lambda (v) (equal? (variable-type v) signature))))
        (inner (at-depth s (- (scope-depth s) 1))))
    (cond ((and known (chance? 50) (affordable? s (variable-trait known)))
           (spend! s (variable-trait known))
           (variable-name known))
          ((and (member signature '((real real) (real real real))) (chance? 25))
           (pick '(+ - max)))
          ((or (<= (scope-depth s) 0) (chance? 70))
           (perhaps-opaque (lambda-expression inner signature)))
          (else
           (one-of `(if ,(expression inner 'boolean) ,@(expressions inner signature 2))
                   (with-variables inner (lambda (s) (expression s signature))))))))

(define (arguments s types)
  (let ((s (if (> (length types) 4) (at-depth s 1) s)))
    (map (lambda (type)
           (cond ((eq? type 'count) (perhaps-opaque (random 4)))
                 ((pair? type) (expression (at-depth s 2) type))
                 (else (expression s type))))
         types)))

(define (call operator operands)
  (cond ((chance? 80) `(,operator ,@operands))
        ((chance? 50) `((opaque ,operator) ,@operands))
        ((chance? 4) `(,operator ,@operands 'surplus))
        ((and (pair? operands) (chance? 50))
         `(apply ,operator ,(car operands) (list ,@(cdr operands))))
        (else `(apply ,operator (list ,@operands)))))

(define (call-variable s procedure)
  (spend! s (variable-trait procedure))
  (call (variable-name procedure) (arguments s (signature-parameters (variable-type procedure)))))

(define-rule (s type) every-type 16
  (let ((procedure (find-variable s (lambda (v)
                                      (and (pair? (variable-type v))
                                           (subtype? (signature-result (variable-type v)) type)
                                           (affordable? s (variable-trait v)))))))
    (and procedure (call-variable s procedure))))

(define-rule (s type) every-type 2
  (let ((parameters (signature-parameters (random-signature))))
    (call (expression s (make-signature type parameters)) (arguments s parameters))))

;;; Definitions. Each of these gives the forms, and the variables that they define.

;; Gives what `make` makes in the scope of a procedure's body, and the cost of running it once.
(define (measure s make)
  (let ((outer cost))
    (set! cost 0)
    (let* ((made (make (make-scope (scope-variables s) (scope-depth s) 1))) (inner cost))
      (set! cost outer)
      (values made (+ inner 1)))))

(define (define-procedure s)
  (let*-values (((signature) (random-signature))
                ((form cost) (measure s (lambda (s) (lambda-expression s signature))))
                ((procedure) (fresh-variable signature cost)))
    (values `((define ,(variable-name procedure) ,form)) (list procedure))))

;; Procedures that call each other, or themselves, with a count that goes down.
(define (define-recursion s)
  (let* ((type (random-type))
         (group (tabulate (between 1 3)
                          (lambda ()
                            (fresh-variable (make-signature type (cdr (random-signature))) #f)))))
    (define (definition s procedure)
      (let* ((n (fresh-name "n"))
             (parameters (parameters-of (variable-type procedure)))
             (inner (repeated (extend s (cons (make-variable n 'integer 'index) parameters)) 4)))
        (define (recur s)
          (let ((callee (pick group)))
            (call (variable-name callee)
                  `((- ,n 1) ,@(arguments s (signature-parameters (variable-type callee)))))))
        `(define (,(variable-name procedure) ,n ,@(names parameters))
           (if (<= ,n 0)
               (begin ,(note-variables parameters) ,(expression inner type))
               ,(turn inner type recur)))))
    (let-values (((forms cost)
                  (measure (at-depth s (- (scope-depth s) 1))
                           (lambda (s) (map (lambda (p) (definition s p)) group)))))
      (values forms
              (map (lambda (p)
                     (make-variable (variable-name p)
                                    `(,type count ,@(signature-parameters (variable-type p)))
                                    cost))
                   group)))))

(define (define-variable s)
  (let ((variables (new-variables 1)))
    (values `((define ,@(car (bindings s variables)))) variables)))

(define (definitions s count makers)
  (if (= count 0)
      (values '() '())
      (let*-values (((forms variables) ((pick makers) s))
                    ((more later) (definitions (extend s variables) (- count 1) makers)))
        (values (append (map optional forms) more) (append later variables)))))

(define (note-calls s variables)
  (map (lambda (v)
         (optional (if (and (pair? (variable-type v)) (affordable? s (variable-trait v)))
                       `(note ,(replaceable (call-variable (at-depth s 1) v)))
                       (variable-name v))))
       variables))

(define-rule (s type) every-type 4
  (let*-values (((forms variables)
                 (definitions s (between 1 2)
                              (list define-procedure define-procedure define-recursion
                                    define-variable)))
                ((inner) (extend s variables)))
    `(let () ,@forms ,@(note-calls inner variables) ,(expression inner type))))
