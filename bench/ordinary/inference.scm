;;; Type inference for a small ML, with let-polymorphism, by unification in place.
(import (scheme base) (scheme cxr) (scheme write))

;;; Types

(define-record-type variable (make-variable level link) variable?
  (level variable-level set-variable-level!)
  (link variable-link set-variable-link!))

(define-record-type construction (make-construction name parts) construction?
  (name construction-name)
  (parts construction-parts))

(define generic 1000000)
(define (fresh level) (make-variable level #f))
(define int (make-construction 'int '()))
(define bool (make-construction 'bool '()))
(define (arrow from to) (make-construction '-> (list from to)))
(define (list-of item) (make-construction 'list (list item)))
(define (pair-of a b) (make-construction '* (list a b)))

(define (resolve type)
  (if (and (variable? type) (variable-link type))
      (let ((end (resolve (variable-link type))))
        (set-variable-link! type end)
        end)
      type))

(define (for-each-variable visit type)
  (let ((type (resolve type)))
    (if (variable? type)
        (visit type)
        (for-each (lambda (part) (for-each-variable visit part)) (construction-parts type)))))

(define (bind! variable type)
  (for-each-variable (lambda (other)
                       (when (eq? other variable)
                         (raise 'circular))
                       (set-variable-level! other (min (variable-level other)
                                                       (variable-level variable))))
                     type)
  (set-variable-link! variable type))

(define (unify! a b)
  (let ((a (resolve a)) (b (resolve b)))
    (cond ((eq? a b))
          ((variable? a) (bind! a b))
          ((variable? b) (bind! b a))
          ((eq? (construction-name a) (construction-name b))
           (for-each unify! (construction-parts a) (construction-parts b)))
          (else (raise 'mismatch)))))

(define (generalise! type level)
  (for-each-variable (lambda (variable)
                       (when (> (variable-level variable) level)
                         (set-variable-level! variable generic)))
                     type)
  type)

(define (instantiate type level)
  (let ((copies '()))
    (let copy ((type type))
      (let ((type (resolve type)))
        (cond ((construction? type)
               (make-construction (construction-name type) (map copy (construction-parts type))))
              ((< (variable-level type) generic) type)
              ((assq type copies) => cdr)
              (else (let ((new (fresh level)))
                      (set! copies (cons (cons type new) copies))
                      new)))))))

(define (type-size type)
  (let ((type (resolve type)))
    (if (variable? type)
        1
        (apply + 1 (map type-size (construction-parts type))))))

;;; Expressions

(define-record-type literal (make-literal type) literal? (type literal-type))
(define-record-type use (make-use name) use? (name use-name))

(define-record-type abstraction (make-abstraction name body) abstraction?
  (name abstraction-name)
  (body abstraction-body))

(define-record-type application (make-application callee argument) application?
  (callee application-callee)
  (argument application-argument))

(define-record-type choice (make-choice test then otherwise) choice?
  (test choice-test)
  (then choice-then)
  (otherwise choice-otherwise))

(define-record-type binding (make-binding name value body) binding?
  (name binding-name)
  (value binding-value)
  (body binding-body))

(define (curried names body)
  (if (null? names) body (make-abstraction (car names) (curried (cdr names) body))))

(define (parse form)
  (cond ((number? form) (make-literal int))
        ((boolean? form) (make-literal bool))
        ((symbol? form) (make-use form))
        (else
         (case (car form)
           ((fun) (curried (cadr form) (parse (caddr form))))
           ((if) (apply make-choice (map parse (cdr form))))
           ((let) (make-binding (caadr form) (curried (cdadr form) (parse (caddr form)))
                                (parse (cadddr form))))
           (else (let next ((callee (parse (car form))) (rest (cdr form)))
                   (if (null? rest)
                       callee
                       (next (make-application callee (parse (car rest))) (cdr rest)))))))))

(define (infer node scope level)
  (cond ((literal? node) (literal-type node))
        ((use? node)
         (instantiate (cdr (or (assq (use-name node) scope) (raise 'unbound))) level))
        ((abstraction? node)
         (let ((parameter (fresh level)))
           (arrow parameter
                  (infer (abstraction-body node)
                         (cons (cons (abstraction-name node) parameter) scope)
                         level))))
        ((application? node)
         (let* ((callee (infer (application-callee node) scope level))
                (argument (infer (application-argument node) scope level))
                (result (fresh level)))
           (unify! callee (arrow argument result))
           result))
        ((choice? node)
         (unify! (infer (choice-test node) scope level) bool)
         (let ((then (infer (choice-then node) scope level)))
           (unify! then (infer (choice-otherwise node) scope level))
           then))
        (else
         (let* ((own (fresh (+ level 1))) (inner (cons (cons (binding-name node) own) scope)))
           (unify! own (infer (binding-value node) inner (+ level 1)))
           (generalise! own level)
           (infer (binding-body node) inner level)))))

(define primitives
  (let ((a (fresh generic)) (b (fresh generic)))
    `((+ . ,(arrow int (arrow int int)))
      (< . ,(arrow int (arrow int bool)))
      (nil . ,(list-of a))
      (null . ,(arrow (list-of a) bool))
      (cons . ,(arrow a (arrow (list-of a) (list-of a))))
      (head . ,(arrow (list-of a) a))
      (tail . ,(arrow (list-of a) (list-of a)))
      (pair . ,(arrow a (arrow b (pair-of a b))))
      (first . ,(arrow (pair-of a b) a))
      (second . ,(arrow (pair-of a b) b)))))

;;; Programs, which share a library

(define library
  '(((compose f g x) (f (g x)))
    ((flip f a b) (f b a))
    ((fold f z l) (if (null l) z (f (head l) (fold f z (tail l)))))
    ((map f) (fold (compose cons f) nil))
    ((append a b) (fold cons b a))
    ((filter p) (fold (fun (x r) (if (p x) (cons x r) r)) nil))
    ((flatten l) (fold append nil l))
    ((bind l f) (flatten (map f l)))
    ((zip a b) (if (null a) nil (cons (pair (head a) (head b)) (zip (tail a) (tail b)))))
    ((unzip l) (pair (map first l) (map second l)))
    ((product a b) (bind a (fun (x) (map (pair x) b))))
    ((sort less l)
     (if (null l)
         nil
         (let (side test) (sort less (filter (fun (x) (test (less x (head l)))) (tail l)))
           (append (side (fun (t) t)) (cons (head l) (side (fun (t) (if t #f #t))))))))
    ((double x) (pair x x))))

(define seed 11)
(define (random limit)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed limit))

(define (pipeline length)
  (if (= length 0)
      '(cons 1 nil)
      (let ((inner (pipeline (- length 1))))
        (case (random 8)
          ((0) `(map double ,inner))
          ((1) `(let (l) ,inner (zip l (map (fun (x) 0) l))))
          ((2) `(map (flip cons nil) ,inner))
          ((3) `(sort (fun (a b) (< 1 2)) ,inner))
          ((4) `(first (unzip (product ,inner (cons #t nil)))))
          ((5) (if (= (random 6) 0) `(flatten ,inner) inner))
          (else `(bind ,inner (fun (x) (cons x (cons x nil)))))))))

(define (with-library definitions body)
  (if (null? definitions)
      body
      `(let ,@(car definitions) ,(with-library (cdr definitions) body))))

(do ((round 0 (+ round 1))
     (total 0 (+ total
                 (guard (e ((symbol? e) 1))
                   (type-size (infer (parse (with-library library (pipeline 12))) primitives 0))))))
    ((= round 9000) (write total) (newline)))
