;;; Scopes, and the table of rules that expressions are drawn from.
;;;
;;; A type is a signature, or one of: integer, real (which includes integer), boolean, char, list,
;;; vector, string, bytes, point, any, effect. Sequences have four elements, and hold no sequences.

(define-record-type variable
  (make-variable name type trait)
  variable?
  (name variable-name)
  (type variable-type)
  ;; assignable; bounded, for a number that cannot be huge; index; the cost of calling it; or #f
  (trait variable-trait))

(define-record-type scope
  (make-scope variables depth repeats)
  scope?
  (variables scope-variables)
  (depth scope-depth)                   ; how much deeper expressions may nest
  (repeats scope-repeats))              ; how often they may run in one call of their procedure

(define names-made 0)

(define (fresh-name prefix)
  (set! names-made (+ names-made 1))
  (string->symbol (string-append prefix (number->string names-made))))

(define (fresh-variable type trait)
  (make-variable (fresh-name (if (symbol? type) (string (string-ref (symbol->string type) 0)) "f"))
                 type
                 trait))

(define (names variables) (map variable-name variables))

(define (extend s variables)
  (make-scope (append variables (scope-variables s)) (scope-depth s) (scope-repeats s)))

(define (at-depth s depth)
  (make-scope (scope-variables s) (min depth (scope-depth s)) (scope-repeats s)))

(define (repeated s times)
  (make-scope (scope-variables s) (scope-depth s) (* times (scope-repeats s))))

;; A variable that suits, more likely a recent one, or #f.
(define (find-variable s suits?)
  (let ((found (let keep ((rest (scope-variables s)))
                 (cond ((null? rest) '())
                       ((suits? (car rest)) (cons (car rest) (keep (cdr rest))))
                       (else (keep (cdr rest)))))))
    (and (pair? found)
         (list-ref found (random (if (chance? 50) (length found) (min 3 (length found))))))))

(define data-types '(integer real boolean char list vector string bytes point any))

(define (subtype? type wanted)
  (or (equal? type wanted)
      (and (eq? wanted 'real) (eq? type 'integer))
      (and (eq? wanted 'any) (memq type data-types))))

(define (name-of-type s type)
  (let ((found (find-variable s (lambda (v) (subtype? (variable-type v) type)))))
    (and found (variable-name found))))

(define (random-type)
  (if (chance? 75) (pick '(integer real)) (pick data-types)))

;;; Cost: about how many expressions one call of the procedure being made evaluates.

(define cost 0)
(define cost-limit 1500)

(define (spend! s amount)
  (set! cost (+ cost (* amount (scope-repeats s)))))

(define (affordable? s amount)
  (< (+ cost (* amount (scope-repeats s))) cost-limit))

;;; Rules

(define rules (map list (cons 'effect data-types)))

;; The body gives an expression of `type`, or #f if the scope lacks what it needs.
(define-syntax define-rule
  (syntax-rules ()
    ((_ (s type) types weight body ...)
     (add-rule! types weight (lambda (s type) body ...)))))

(define (add-rule! types weight rule)
  (for-each (lambda (type)
              (let ((entry (assq type rules)))
                (set-cdr! entry (append (make-list weight rule) (cdr entry)))))
            types))

(define numeric '(integer real))
(define every-type (cons 'effect data-types))

(define (expression s type)
  (spend! s 1)
  (replaceable
   (cond ((pair? type) (procedure-expression s type))
         ((= 0 (random 150)) (leaf s 'any))
         ((or (<= (scope-depth s) 0) (chance? 12) (not (affordable? s 1))) (leaf s type))
         (else
          (let ((inner (at-depth s (- (scope-depth s) (between 1 2)))))
            (let try ()
              (or ((pick (cdr (assq type rules))) inner type) (try))))))))

(define (expressions s type count)
  (tabulate count (lambda () (expression s type))))

(define (effects s)
  (map optional (expressions s 'effect (between 1 2))))

(define (perhaps-opaque form)
  (if (chance? 25) `(opaque ,form) form))

(define (leaf s type)
  (or (and (chance? 75) (name-of-type s type))
      (if (eq? type 'effect)
          `(note ,(leaf s (random-type)))
          (perhaps-opaque (constant type)))))

(define (constant type)
  (case type
    ((integer) (integer-constant))
    ((real) (real-constant))
    ((boolean) (if (chance? 50) #t '(not #t)))
    ((char) (char-constant))
    ((list) `(list ,@(tabulate 4 real-constant)))
    ((vector) `(vector ,@(tabulate 4 real-constant)))
    ((string) `(string #\a #\b #\c ,(char-constant)))
    ((bytes) '(bytevector 0 127 128 255))
    ((point) `(make-point ,(real-constant) ,(real-constant)))
    (else (if (chance? 70)
              (constant (pick data-types))
              (pick '('() 'a 'b (eof-object) (make-other 1 2) (string->number "1+2i")))))))
