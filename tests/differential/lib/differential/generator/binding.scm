;;; Rules for variables, conditionals and loops.

(define (new-variables count)
  (tabulate count (lambda () (fresh-variable (random-type) (and (chance? 25) 'assignable)))))

(define (value-for s variable)
  (expression s (variable-type variable)))

(define (values-for s variables)
  (map (lambda (v) (value-for s v)) variables))

(define (bindings s variables)
  (map (lambda (v) (list (variable-name v) (value-for s v))) variables))

;; `make-body` takes the inner scope and gives an expression.
(define (with-variables s make-body)
  (let ((variables (new-variables (between 1 3))))
    `(,(if (chance? 90) 'let (pick '(let* letrec)))
      ,(map optional (bindings s variables))
      ,(make-body (extend s variables)))))

(define-rule (s type) every-type 8
  (with-variables s (lambda (inner) (expression inner type))))

(define (note-variables variables)
  (optional `(note ,@(map optional (names variables)))))

;; More values than there are registers, all still wanted after the body.
(define-rule (s type) numeric 2
  (let ((floats? (and (floats-allowed?) (chance? 50))) (result (fresh-name "r")))
    (let bind ((count (between 6 22)) (variables '()) (forms '()))
      (let ((inner (extend s variables)))
        (if (= count 0)
            `(let* ,(reverse forms)
               (let ((,result ,(expression inner type)))
                 ,(note-variables variables)
                 ,result))
            (let* ((v (fresh-variable (if floats? 'real (pick numeric)) #f))
                   (form `(+ ,(value-for (at-depth inner 0) v) ,count)))
              (bind (- count 1)
                    (cons v variables)
                    (cons (optional `(,(variable-name v) ,(if floats? `(inexact ,form) form)))
                          forms))))))))

(define-rule (s type) '(effect) 50
  (let ((target (find-variable s (lambda (v) (eq? (variable-trait v) 'assignable)))))
    (and target `(set! ,(variable-name target) ,(value-for s target)))))

(define-rule (s type) every-type 6
  `(begin ,@(effects s) ,(expression s type)))

(define-rule (s type) every-type 10
  `(if ,(expression s 'boolean) ,@(expressions s type 2)))

(define-rule (s type) '(boolean) 20
  (one-of `(,(pick '(and or)) ,@(expressions s 'boolean (between 2 3)))
          `(not ,(expression s 'boolean))))

(define-rule (s type) every-type 3
  (one-of `(or (and ,(expression s 'boolean) ,(expression s type)) ,(expression s type))
          `(cond ((and ,(expression s 'boolean) ,(expression s 'real))
                  => ,(expression s (make-signature type '(real))))
                 (else ,(expression s type)))
          `(case ,(expression s (pick '(integer real any)))
             ((0 2 a) ,(expression s type))
             ((1 ,(real-constant) ,(integer-constant) #\a ()) ,(expression s type))
             (else ,(expression s type)))))

(define (symbol-constant)
  (string->symbol (string (integer->char (between 97 122)))))

;; Enough keys, some of them repeated, for a binary search.
(define-rule (s type) every-type 2
  (let* ((kinds (list integer-constant char-constant symbol-constant))
         (usual (pick kinds))
         (key (lambda () ((if (chance? 95) usual (pick kinds)))))
         (s (at-depth s 1)))
    `(case ,(if (chance? 50)
                `(opaque ',(key))
                (expression s (if (eq? usual char-constant) 'char (pick '(integer integer any)))))
       ,@(tabulate (between 3 10)
                   (lambda () (optional `(,(tabulate (between 1 3) key) ,(expression s type)))))
       (else ,(expression s type)))))

;;; Loops

;; What a turn of a loop or a recursion does. `recur` takes a scope and gives the next call, which
;; is made at most once.
(define (turn s type recur)
  (define (again s) (turn (at-depth s (- (scope-depth s) 1)) type recur))
  (replaceable
   (if (or (< (scope-depth s) 0) (chance? 45))
       (recur s)
       (one-of `(if ,(expression s 'boolean) ,(again s) ,(again s))
               `(if ,(expression s 'boolean) ,(again s) ,(expression s type))
               `(begin ,@(effects s) ,(again s))
               (with-variables s again)
               (if (memq type numeric)
                   (either-order (pick '(+ -)) (expression s type) (again s))
                   (again s))))))

;; Gives the counter, its first value, its next value, and the test for the end, of up to 4 turns.
(define (counting)
  (let* ((plain? (chance? 60))
         (counter (fresh-variable 'integer (if plain? 'index 'bounded)))
         (i (variable-name counter))
         (low (if plain? 0 (- (integer-constant) 2)))
         (high (+ low (between 1 3))))
    (one-of (values counter (perhaps-opaque low) `(+ ,i 1) `(= ,i ,(perhaps-opaque high)))
            (values counter (perhaps-opaque low) `(+ ,i 1) `(>= ,i ,(perhaps-opaque high)))
            (values counter (perhaps-opaque high) `(- ,i 1) `(<= ,i ,(perhaps-opaque low))))))

(define-rule (s type) every-type 6
  (let*-values (((counter first next done?) (counting))
                ((loop) (fresh-name "loop"))
                ((wide?) (chance? 15))
                ((variables) (new-variables (if wide? (between 5 16) (random 4))))
                ((inner) (repeated (extend s (cons counter variables)) 4)))
    (define (for-arguments s) (if wide? (at-depth s 1) s))
    (define (recur s)
      `(,loop ,next ,@(map (lambda (v)
                             (if (chance? 20) (variable-name v) (value-for (for-arguments s) v)))
                           variables)))
    `(let ,loop ((,(variable-name counter) ,first) ,@(bindings (for-arguments s) variables))
       (if ,done?
           (begin ,(note-variables variables) ,(expression inner type))
           ,(turn inner type recur)))))

;; Closures made in a loop, each over its own turn's variables, and called after it.
(define-rule (s type) '(list) 10
  (let* ((counter (fresh-variable 'integer 'index))
         (i (variable-name counter))
         (carried (fresh-variable 'real (and (chance? 50) 'assignable)))
         (inner (repeated (extend s (list counter carried)) 4)))
    `(do ((,i 0 (+ ,i 1))
          (,(variable-name carried) ,(value-for s carried) ,(value-for inner carried))
          (thunks '() (cons (lambda () ,(expression inner 'real)) thunks)))
         ((= ,i 4) (map (lambda (thunk) (thunk)) thunks))
       ,@(effects inner))))
