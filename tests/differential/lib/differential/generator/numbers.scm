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

;; A test that narrows a variable's range, and arithmetic that may just overflow on either side.
(define-rule (s type) numeric 8
  (let ((x (name-of-type s 'integer)) (edge (integer-constant)))
    (define (near) (+ edge (between -1 1)))
    (define (arm)
      (replaceable
       (one-of `(+ ,x ,(- (expt 2 60) (near)))
               `(- ,x ,(+ (expt 2 60) (near)))
               `(if (,(comparison) ,x ,(near)) ,(expression s type) ,(expression s type))
               `(,(pick '(quotient remainder modulo * max min)) ,x ,(divisor))
               `(,(pick '(abs -)) ,x))))
    (and x `(if ,(either-order (comparison) x edge) ,(arm) ,(arm)))))

;; A result whose range the compiler works out, compared with the ends of that range.
(define-rule (s type) '(boolean) 10
  (let ((size (between 1 8)))
    `(,(comparison)
      (,(pick '(remainder modulo bitwise-and min max)) ,(expression s 'integer) ,size)
      ,(pick (list 0 -1 size (- size 1) (- 1 size))))))
