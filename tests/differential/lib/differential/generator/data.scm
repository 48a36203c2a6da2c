;;; Rules for making, reading, changing and testing objects.

(define (index s)
  (let ((counter (find-variable s (lambda (v) (eq? (variable-trait v) 'index)))))
    (cond ((chance? 2) (expression s 'integer))
          ((and counter (chance? 50)) (variable-name counter))
          ((chance? 50) (perhaps-opaque (if (chance? 4) (pick '(-1 4)) (random 4))))
          (else `(modulo ,(expression s 'integer) 4)))))

(define-rule (s type) '(real) 9
  (one-of `(,(pick '(car cadr caddr cadddr)) ,(expression s 'list))
          `(vector-ref ,(expression s 'vector) ,(index s))
          `(,(pick '(point-x point-y)) ,(expression s 'point))
          (one-of `(list-ref ,(expression s 'list) ,(index s))
                  `(apply ,(pick '(+ - max)) ,(expression s 'real) ,(expression s 'list)))))

(define-rule (s type) '(integer) 4
  (one-of `(char->integer ,(expression s 'char))
          `(bytevector-u8-ref ,(expression s 'bytes) ,(index s))
          (let ((measure (pick '((length list) (vector-length vector) (string-length string)
                                 (bytevector-length bytes)))))
            `(,(car measure) ,(expression s (cadr measure))))))

;; A number that has been through a numeric vector, which may be of another type than is expected.
(define (stored s tags type)
  (define (named prefix tag suffix) (string->symbol (string-append prefix tag "vector" suffix)))
  (let ((tag (pick tags)))
    `((lambda (numbers at number)
        (,(named "" tag "-set!") numbers at number)
        (,(named "" tag "-ref") numbers (- (,(named "" tag "-length") numbers) 2)))
      ,(perhaps-opaque `(,(named "make-" (if (chance? 3) (pick tags) tag) "") 4 1))
      ,(if (chance? 70) 2 (index s))
      ,(expression s type))))

(define-rule (s type) '(integer) 1
  (stored s '("s8" "u8" "s16" "u16" "s32" "u32" "s64" "s64" "s64" "u64") 'integer))

(define-rule (s type) '(real) 1
  (stored s '("f32" "f64") 'real))

(define-rule (s type) '(char) 40
  (one-of `(string-ref ,(expression s 'string) ,(index s))
          `(integer->char (modulo ,(expression s 'integer) ,(pick '(128 257 #xd801 #x110001))))
          `(char-upcase ,(expression s 'char))))

(define-rule (s type) '(list) 40
  (one-of `(list ,@(expressions s 'real 4))
          `(cons ,(expression s 'real) (cdr ,(expression s 'list)))
          `(reverse ,(expression s 'list))
          `(vector->list ,(expression s 'vector))
          (mapping s 'map 'list 'real)))

(define-rule (s type) '(vector) 40
  (one-of `(vector ,@(expressions s 'real 4))
          `(make-vector ,(perhaps-opaque 4) ,(expression s 'real))
          `(list->vector ,(expression s 'list))
          (mapping s 'vector-map 'vector 'real)))

(define (mapping s operator sequence result)
  (let ((count (between 1 2)))
    `(,operator ,(expression (repeated s 4) (make-signature result (make-list count 'real)))
                ,@(expressions s sequence count))))

(define-rule (s type) '(string) 40
  (one-of `(make-string 4 ,(expression s 'char))
          `(string ,@(expressions s 'char 4))
          `(string-copy ,(expression s 'string))))

(define (byte s)
  `(modulo ,(expression s 'integer) ,(if (chance? 90) 256 257)))

(define-rule (s type) '(bytes) 40
  `(make-bytevector 4 ,(byte s)))

(define-rule (s type) '(point) 40
  `(make-point ,@(expressions s 'real 2)))

(define-rule (s type) '(any) 60
  (expression s (pick data-types)))

(define-rule (s type) '(effect) 25
  (one-of `(vector-set! ,(expression s 'vector) ,(index s) ,(expression s 'real))
          `(set-car! ,(expression s 'list) ,(expression s 'real))
          `(,(pick '(set-point-x! set-point-y!)) ,(expression s 'point) ,(expression s 'real))
          `(string-set! ,(expression s 'string) ,(index s) ,(expression s 'char))
          `(bytevector-u8-set! ,(expression s 'bytes) ,(index s) ,(byte s))
          (mapping s 'for-each 'list 'effect)))

(define-rule (s type) '(effect) 25
  `(note ,(expression s (random-type))))

(define type-tests
  '((number? real) (real? real) (exact-integer? integer) (pair? list) (vector? vector)
    (string? string) (char? char) (bytevector? bytes) (point? point) (boolean? boolean)
    (null? any) (symbol? any) (procedure? any) (eof-object? any) (not any) (integer? real)))

(define-rule (s type) '(boolean) 20
  (one-of `(,(car (pick type-tests)) ,(expression s 'any))
          `(,(pick '(eqv? equal?)) ,@(expressions s (pick '(integer real any)) 2))
          (either-order 'eq? (expression s 'any) (pick '('() 'a #t #f 0 #\a)))
          `(,(pick '(char=? char<? char>? char<=? char>=?)) ,@(expressions s 'char 2))))

;; A variable of any type, used as what a test has shown it to be.
(define-rule (s type) every-type 3
  (let ((test (pick type-tests)) (name (fresh-name "t")))
    (define (arm known) (expression (extend s (list (make-variable name known #f))) type))
    `(let ((,name ,(expression s (if (chance? 50) (cadr test) 'any))))
       (if (,(car test) ,name) ,(arm (cadr test)) ,(arm 'any)))))
