;;; Rules for arithmetic and comparison.

;; One factor of each product is of bounded size, so that a number's length grows only linearly.
(define (factor s type)
  (let ((bounded (find-variable s (lambda (v)
                                    (and (memq (variable-trait v) '(bounded index))
                                         (subtype? (variable-type v) type))))))
    (cond ((and bounded (chance? 50)) (variable-name bounded))
          ((chance? 60) (perhaps-opaque (constant type)))
          ((and (eq? type 'real) (floats-allowed?) (chance? 70)) `(inexact ,(expression s type)))
          ((chance? 50) `(remainder ,(expression s 'integer) ,(divisor)))
          (else `(limit ,(expression s type))))))

(define (either-order operator a b)
  (if (chance? 50) (list operator a b) (list operator b a)))

(define (operand-count)
  (if (chance? 85) 2 (between 1 4)))

(define-rule (s type) numeric 22
  `(,(pick '(+ + - -)) ,@(expressions s type (operand-count))))

(define-rule (s type) numeric 5
  `(,(pick '(+ -)) ,(expression s type) 1))

(define-rule (s type) numeric 10
  (either-order '* (expression s type) (factor s type)))

(define-rule (s type) numeric 6
  (one-of `(,(pick '(min max)) ,@(expressions s type (operand-count)))
          `(,(pick '(abs abs - floor ceiling round truncate)) ,(expression s type))
          `(square ,(factor s type))))

(define-rule (s type) '(integer) 14
  `(,(pick '(quotient remainder modulo quotient remainder modulo
             floor-quotient floor-remainder truncate-quotient truncate-remainder))
    ,(expression s 'integer)
    ,(if (chance? 75) (perhaps-opaque (divisor)) (nonzero s 'integer (expression s 'integer)))))

(define (nonzero s type form)
  (let ((name (fresh-name "d")))
    (if (chance? 10)
        form
        `(let ((,name ,form)) (if (zero? ,name) ,(divisor) ,name)))))

(define-rule (s type) '(integer) 8
  (one-of `(,(pick '(bitwise-and bitwise-ior bitwise-xor))
            ,@(expressions s 'integer (operand-count)))
          `(bitwise-and ,(expression s 'integer) ,(- (expt 2 (between 1 61)) 1))
          `(arithmetic-shift ,(expression s 'integer)
                             ,(perhaps-opaque (one-of (between -4 4) (between -66 66))))))

(define-rule (s type) '(integer) 2
  (one-of `(gcd ,@(expressions s 'integer 2))
          `(expt ,(factor s 'integer) ,(random 4))
          (and (floats-allowed?) `(exact (,(pick '(round truncate)) ,(factor s 'real))))))

(define-rule (s type) '(real) 8
  (expression s 'integer))

(define-rule (s type) '(real) 5
  `(/ ,(expression s 'real) ,(nonzero s 'real (factor s 'real))))

(define-rule (s type) '(real) 6
  (and (floats-allowed?)
       (one-of `(inexact ,(expression s 'real))
               `(inexact ,(expression s 'integer))
               `(sqrt (abs ,(expression s 'real)))
               `(,(pick '(sin cos exp atan exact sqrt)) ,(factor s 'real)))))

(define (comparison) (pick '(= < > <= >=)))

(define-rule (s type) '(boolean) 50
  (let ((kind (pick numeric)))
    (one-of (either-order (comparison) (expression s kind) (constant kind))
            `(,(comparison) ,@(expressions s kind (max 2 (operand-count)))))))

(define-rule (s type) '(boolean) 15
  (one-of `(,(pick '(zero? positive? negative?)) ,(expression s (pick numeric)))
          `(,(pick '(even? odd?)) ,(expression s 'integer))
          `(,(pick '(exact? inexact? integer? rational? exact-integer?)) ,(expression s 'real))))

;;; Ranges. A mistake in one shows only for a value at its very end, so these try several.

(define (sweep s type numbers make-body)
  (let* ((x (fresh-variable 'integer 'bounded))
         (inner (repeated (extend s (list x)) (length numbers))))
    `(begin (for-each (lambda (,(variable-name x)) (note ,(make-body inner (variable-name x))))
                      (opaque (list ,@(map optional numbers))))
            ,(expression s type))))

;; A test that narrows a variable's range, and on each side something that may just overflow.
(define-rule (s type) every-type 5
  (let ((edge (integer-constant)))
    (define (near) (+ edge (between -1 1)))
    (define (arm s x)
      (replaceable
       (one-of `(+ ,x ,(- (expt 2 60) (near)))
               `(- ,x ,(+ (expt 2 60) (near)))
               `(,(comparison) ,x ,(near))
               `(,(pick '(quotient remainder modulo floor-quotient * max min)) ,x ,(divisor))
               (one-of `(abs ,x) `(- ,x) (expression s 'real)))))
    (sweep s type (list (- edge 1) edge (+ edge 1))
           (lambda (s x) `(if ,(either-order (comparison) x edge) ,(arm s x) ,(arm s x))))))

;; A result whose range the compiler works out, compared with the ends of that range.
(define-rule (s type) every-type 3
  (let* ((size (between 1 8))
         (ends (list (- size) (- 1 size) -1 0 (- size 1) size)))
    (define (narrowed x)
      `(,(pick '(remainder remainder modulo quotient bitwise-and bitwise-ior bitwise-xor min max))
        ,(if (chance? 70) x (narrowed x))
        ,size))
    (sweep s type ends
           (lambda (s x)
             `(let ((result ,(narrowed x)))
                (list ,@(map (lambda (end) (optional `(,(comparison) result ,end))) ends)))))))

;; A double beside an integer that it may be unable to hold.
(define-rule (s type) every-type 2
  (let ((edge (* (pick '(1 -1)) (expt 2 (between 52 55)))))
    (and (floats-allowed?)
         (sweep s type (list (- edge 1) edge (+ edge 1))
                (lambda (s x)
                  (either-order (pick '(= < <= + - max)) x (perhaps-opaque (inexact edge))))))))
