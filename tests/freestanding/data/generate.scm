;;; Writes a random program in the freestanding subset.      Usage: generate.scm SEED UNITS
;;;
;;; The program exports run-case, which harness.c calls. Its first cases apply one operation each.
;;; Each of the rest is a unit: a helper, and a cycle of procedures that count `fuel` down, whose
;;; calls are either all tail calls or bounded by max-depth.

(import (scheme base) (scheme cxr) (scheme process-context) (scheme write))

(define state (string->number (cadr (command-line))))
(define unit-count (string->number (caddr (command-line))))

(define (random n)
  (set! state (modulo (+ (* state 6364136223846793005) 1442695040888963407) (expt 2 64)))
  (modulo (quotient state (expt 2 33)) n))

(define (pick items) (list-ref items (random (length items))))

(define (tabulate n f)
  (do ((i (- n 1) (- i 1)) (items '() (cons (f i) items))) ((< i 0) items)))

(define (keep wanted? items)
  (apply append (map (lambda (item) (if (wanted? item) (list item) '())) items)))

(define-syntax one-of
  (syntax-rules ()
    ((_ choice ...) ((pick (list (lambda () choice) ...))))))

(define counter 0)
(define (fresh stem)
  (set! counter (+ counter 1))
  (string->symbol (string-append stem (number->string counter))))

;; Each is a result type, a name and the types of the operands.
(define operations
  (append
   (map (lambda (name) `(int ,name int int))
        '(+ - * quotient remainder modulo floor-quotient min max
            bitwise-and bitwise-ior bitwise-xor arithmetic-shift))
   (map (lambda (name) `(int ,name int)) '(- abs square bitwise-not round))
   (apply append
          (map (lambda (types)
                 (append (map (lambda (name) `(double ,name ,@types)) '(+ - * / min max))
                         (map (lambda (name) `(bool ,name ,@types)) '(= < > <= >=))))
               '((double double) (int double) (double int))))
   (map (lambda (name) `(double ,name double)) '(- / abs square floor ceiling truncate round))
   (map (lambda (name) `(bool ,name int int)) '(= < > <= >= eqv?))
   (map (lambda (name) `(bool ,name int)) '(zero? positive? negative? odd? even?))
   (map (lambda (name) `(bool ,name double)) '(zero? positive? negative? nan? infinite? finite?))
   '((int exact double) (double inexact int) (int + int int int) (double * int int double)
     (bool < int int int) (bool not bool) (bool eq? bool bool) (int as-character int)
     (int masked-product int int) (int masked-shift int int) (int wrapped-8 int int)
     (int wrapped-32 int int) (int wrapped-64 int int) (int unsigned-mix int int)
     (int unsigned-parts int int) (int unsigned-shift int int) (bool unsigned-order int int)
     (double unsigned-inexact int))))

;; Keywords of C, names that collide once they are spelt in C, and names that the C itself uses.
(define names
  '(a b x i int for double static new a-b a_b a->b a? a! %+ %- |*/| |1st| || λ value operand result
      stack depth resume entry leave rt_add rt-trap INT64_MAX size_t NULL is_length __ a_2 main))
(define (variable-name) (pick names))

(define (distinct-names n)
  (let more ((found '()))
    (let ((name (variable-name)))
      (cond ((= (length found) n) found)
            ((memq name found) (more found))
            (else (more (cons name found)))))))

(define (scalar-type) (pick '(int int int double bool)))

(define (literal type)
  (case type
    ((int) (if (< (random 20) 18)
               (- (random 9) 2)
               (pick '(255 -63 64 32768 #xFFFFFFFF #x7FFFFFFFFFFFFFFF #x-8000000000000000))))
    ((double) (pick '(0.0 -0.0 0.5 -1.5 2.5 3.0 0.1 1e300 5e-324 +inf.0 +nan.0)))
    ((bool) (zero? (random 2)))))

;;; A scope is a list of (name type) for variables, and (name result make-call) for procedures.

(define (bind names types scope)
  (append (map list names types) (keep (lambda (entry) (not (memq (car entry) names))) scope)))

(define (variables scope) (keep (lambda (entry) (null? (cddr entry))) scope))
(define (of-type type entries) (keep (lambda (entry) (eq? (cadr entry) type)) entries))
(define (procedures scope) (keep (lambda (entry) (pair? (cddr entry))) scope))

(define (leaf type scope)
  (let ((found (of-type type (variables scope))))
    (if (or (null? found) (zero? (random 5))) (literal type) (car (pick found)))))

(define (expressions types scope size)
  (map (lambda (type) (expression type scope (quotient size (max 2 (length types))))) types))

(define (index scope size)
  (let ((n (expression 'int scope (quotient size 2))))
    (if (zero? (random 5)) n `(modulo ,n 4))))

(define (statement scope size)
  (define (part type) (expression type scope (quotient size 2)))
  (one-of `(report-int ,(part 'int))
          `(report-double ,(part 'double))
          `(vector-set! is ,(index scope size) ,(part 'int))
          `(vector-set! (if ,(leaf 'bool scope) ds other-ds) ,(index scope size) ,(part 'double))
          `(bytevector-u8-set! bs ,(index scope size)
                               (bitwise-and ,(part 'int) ,(pick '(255 255 255 511))))
          `(when ,(part 'bool) ,(statement scope (quotient size 2)))
          `(if ,(part 'bool) ,(part (scalar-type)) ,(part (scalar-type)))
          (let ((target (pick (variables scope))))
            `(set! ,(car target) ,(part (cadr target))))))

(define (element type scope size)
  (case type
    ((int) (one-of `(vector-ref ,(pick '(is small-table)) ,(index scope size))
                   `(vector-ref (if ,(leaf 'bool scope) is wide-table) ,(index scope size))
                   `(bytevector-u8-ref ,(pick '(bs #u8(1 2 254 255))) ,(index scope size))
                   '(vector-length is)))
    ((double) `(vector-ref ds ,(index scope size)))
    ((bool) `(,(pick '(and or)) ,@(expressions '(bool bool bool) scope size)))))

(define (call entry scope size) ((caddr entry) scope size))

;; `exits` are the procedures that may be called only from tail position.
(define (loop type scope size exits)
  (let* ((name (fresh "loop")) (count (fresh "count"))
         (types (tabulate (random 4) (lambda (i) (scalar-type))))
         (parameters (distinct-names (length types)))
         (inner (bind parameters types scope))
         (again (list name type
                      (lambda (scope size) `(,name (- ,count 1) ,@(expressions types scope size)))))
         (end (tail type inner (quotient size 3) exits))
         (turn (tail type inner (quotient size 2) (cons again (cons again exits)))))
    `(let ,name ((,count ,(random 4))
                 ,@(map list parameters (expressions types scope (quotient size 3))))
       ,(one-of `(if (<= ,count 0) ,end ,turn) `(if (> ,count 0) ,turn ,end)))))

;; It calls no other procedure: one that shares an assigned variable may not call its owner back.
(define (local-procedure type scope size exits)
  (let* ((name (fresh "local")) (result (scalar-type)) (parameter (variable-name))
         (inner (bind (list parameter) '(int) (variables scope)))
         (entry (list name result
                      (lambda (scope size) `(,name ,@(expressions '(int) scope size))))))
    `(let ()
       (define (,name ,parameter)
         ,(statement inner (quotient size 3))
         ,(expression result inner (quotient size 3)))
       ,(tail type (cons entry scope) (quotient size 2) exits))))

(define (tail type scope size exits)
  (define (part type) (expression type scope (quotient size 3)))
  (define (rest scope) (tail type scope (quotient size 2) exits))
  (define (finish)
    (if (null? exits) (simple type scope size) (call (pick exits) scope size)))
  (if (< size 3)
      (finish)
      (one-of (finish) (finish) (simple type scope size)
              `(if ,(part 'bool) ,(rest scope) ,(rest scope))
              `(case ,(part 'int)
                 ((0 2) ,(rest scope))
                 ((-1) ,(if (zero? (random 4)) '(error "stop") (rest scope)))
                 (else ,(rest scope)))
              `(begin ,(statement scope (quotient size 2)) ,(rest scope))
              (let* ((types (list (scalar-type) (scalar-type))) (names (distinct-names 2)))
                `(let ,(map list names (expressions types scope size))
                   ,(rest (bind names types scope))))
              (loop type scope size exits)
              (local-procedure type scope size exits))))

(define (simple type scope size)
  (let ((callable (of-type type (procedures scope))))
    (cond ((< size 1) (leaf type scope))
          ((and (pair? callable) (zero? (random 3))) (call (pick callable) scope size))
          ((zero? (random 4)) (element type scope size))
          (else (let ((operation (pick (of-result type))))
                  `(,(cadr operation) ,@(expressions (cddr operation) scope size)))))))

(define (of-result type) (keep (lambda (operation) (eq? (car operation) type)) operations))
(define (expression type scope size) (tail type scope size '()))

(define arrays '(bs is ds other-ds))

;; A name, a result type, and the parameters with their types. The first parameter is an int.
(define (new-signature result)
  (let ((types (cons 'int (tabulate (random 4) (lambda (i) (scalar-type))))))
    (list (fresh "member") result (distinct-names (length types)) types)))

(define (caller signature fuel)
  (list (car signature) (cadr signature)
        (lambda (scope size)
          `(,(car signature) ,fuel ,@arrays ,@(expressions (cadddr signature) scope size)))))

(define (define-member signature declarations make-body)
  (let ((scope (bind (caddr signature) (cadddr signature) '())))
    (emit `(define (,(car signature) fuel ,@arrays ,@(caddr signature))
             ,@declarations
             ,(make-body scope)))))

(define inputs '((a int) (b int) (x double) (y double) (p bool)))

(define (report type expression)
  (if (eq? type 'bool)
      `(report-int (if ,expression 1 0))
      `(,(if (eq? type 'int) 'report-int 'report-double) ,expression)))

;; Writes the definitions of a unit, and gives the statement that runs it.
(define (unit)
  (let* ((bounded? (zero? (random 2)))
         (common-type (scalar-type))
         (helper (new-signature (scalar-type)))
         (members (tabulate (+ 1 (random 3))
                            (lambda (i) (new-signature (if bounded? (scalar-type) common-type)))))
         (inside (map (lambda (member) (caller member '(- fuel 1))) members)))
    (define-member helper '() (lambda (scope) (expression (cadr helper) scope 12)))
    (for-each
     (lambda (member)
       (define type (cadr member))
       (define-member member (if bounded? '((max-depth 3)) '())
         (lambda (scope)
           (let ((scope (cons (caller helper 0) scope)))
             `(if (<= fuel 0)
                  ,(simple type (variables scope) 1)
                  ,(tail type (if bounded? (append inside scope) scope) 24
                         (of-type type inside)))))))
     members)
    `(begin ,@(tabulate (+ 1 (random 2))
                        (lambda (i)
                          (let ((entry (caller (pick members) 3)))
                            (report (cadr entry) (call entry inputs 0))))))))

(define (operation-case operation)
  (let next ((types (cddr operation)) (unused inputs) (operands '()))
    (if (null? types)
        (report (car operation) `(,(cadr operation) ,@(reverse operands)))
        (let* ((found (of-type (car types) unused))
               (input (car (if (null? found) (of-type (car types) inputs) found))))
          (next (cdr types) (keep (lambda (other) (not (eq? other input))) unused)
                (cons (car input) operands))))))

(define (emit form)
  (write form)
  (newline))

(emit '(import (except (scheme base) + - * quotient floor-quotient abs square exact)
               (except (ringtail c) arithmetic-shift)
               (rename (only (scheme base) quotient) (quotient plain-quotient))
               (rename (only (ringtail c) arithmetic-shift) (arithmetic-shift plain-shift))
               (prefix (only (scheme base) + - *) plain)
               (scheme inexact) (arithmetic) (compare)))
(for-each
 emit
 '((declare-c (report-int (n int)) void (note-report n))
   (declare-c (report-double (x double)) void (note-report x))
   (define small-table (vector-map (lambda (n) (* n n -3)) #(0 1 2 3)))
   (define wide-table #(1 -1 #x7FFFFFFFFFFFFFFF #x-8000000000000000))
   (define (as-character n) (char->integer (integer->char n)))
   (define (masked-product a b) (bitwise-and (+ (* a b) (bitwise-xor a (- a b))) #xFFFFFFFF))
   (define (wrapped-8 a b) (bitwise-xor (wrap-uint8 (plain* a b)) (wrap-int8 (plain- a b))))
   (define (wrapped-32 a b)
     (min (wrap-uint32 (plain* a b)) (max (wrap-int32 (plain+ a b)) (wrap-int16 a) (wrap-uint16 b))))
   (define (wrapped-64 a b) (wrap-int64 (plain+ (plain* a b) (plain-shift a 63))))
   (define (unsigned-mix a b)
     (let* ((x (wrap-uint64 (plain* (bitwise-xor (wrap-uint64 a) b) #x9E3779B97F4A7C15)))
            (y (bitwise-and (plain- b x) #xFFFFFFFFFFFFFFF0)))
       (wrap-int64 (bitwise-ior (bitwise-xor y (plain-shift x -33)) (bitwise-and x 15)))))
   (define (unsigned-parts a b)
     (let ((x (wrap-uint64 a)) (y (wrap-uint64 b)))
       (wrap-int64 (bitwise-xor (plain-quotient x y) (remainder x y) (modulo x 10)))))
   (define (unsigned-shift a b)
     (wrap-int64 (plain-shift (wrap-uint64 a) (bitwise-not (bitwise-and b 127)))))
   (define (unsigned-order a b)
     (let ((x (wrap-uint64 a)))
       (or (< x b) (eqv? b x) (and (>= (wrap-uint64 b) x) (odd? x) (positive? x)))))
   (define (unsigned-inexact a) (inexact (wrap-uint64 a)))
   (define (masked-shift a b)
     (bitwise-and #x7FFFFFFFFFFFFFFF
                  (bitwise-xor (arithmetic-shift a 13) (arithmetic-shift b -7))))))

(let* ((cases (append (map operation-case operations) (tabulate unit-count (lambda (i) (unit)))))
       (numbers (tabulate (length cases) (lambda (i) i))))
  (emit `(define-c (case-count) int ,(length cases)))
  (emit `(define-c (run-case (which int) ,@inputs
                             (bs bytes) (is ints) (ds doubles) (other-ds doubles))
           void
           (case which ,@(map (lambda (number body) `((,number) ,body)) numbers cases))))
  (emit '(compare-with-transcript run-case)))
