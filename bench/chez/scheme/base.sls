;;; (scheme base) for Chez Scheme, as far as benchmarks need it. Wherever Chez has a procedure with
;;; the same meaning it is exported as it is, so that Chez's compiler treats it as its own.

(library (scheme base)
  (export * + - ... / < <= = => > >= _ abs and append apply assoc assq assv begin binary-port?
          boolean=? boolean? bytevector bytevector-append bytevector-copy bytevector-copy!
          bytevector-length bytevector-u8-ref bytevector-u8-set! bytevector? caar cadr
          call-with-current-continuation call-with-port call-with-values call/cc car case cdar
          cddr cdr ceiling char->integer char-ready? char<=? char<? char=? char>=? char>? char?
          close-input-port close-output-port close-port complex? cond cons current-error-port
          current-input-port current-output-port define define-record-type define-syntax
          define-values denominator do dynamic-wind else eof-object eof-object? eq? equal? eqv?
          error error-object-irritants error-object-message error-object? even? exact
          exact-integer-sqrt exact-integer? exact? expt file-error? floor floor-quotient
          floor-remainder floor/ flush-output-port for-each gcd get-output-string guard if include
          inexact inexact? input-port-open? input-port? integer->char integer? lambda lcm length
          let let* let*-values let-syntax let-values letrec letrec* letrec-syntax list
          list->string list->vector list-copy list-ref list-set! list-tail list? make-bytevector
          make-list make-parameter make-string make-vector map max member memq memv min modulo
          negative? newline not null? number->string number? numerator odd? open-input-string
          open-output-string or output-port-open? output-port? pair? parameterize peek-char port?
          positive? procedure? quasiquote quote quotient raise raise-continuable rational?
          rationalize read-char read-error? read-line read-string real? remainder reverse round
          set! set-car! set-cdr! square string string->list string->number string->symbol
          string->utf8 string->vector string-append string-copy string-copy! string-fill!
          string-for-each string-length string-map string-ref string-set! string<=? string<?
          string=? string>=? string>? string? substring symbol->string symbol=? symbol?
          syntax-error syntax-rules textual-port? truncate truncate-quotient truncate-remainder
          truncate/ unless unquote unquote-splicing utf8->string values vector vector->list
          vector->string vector-append vector-copy vector-copy! vector-fill! vector-for-each
          vector-length vector-map vector-ref vector-set! vector? when with-exception-handler
          write-char write-string zero?)
  (import (except (chezscheme)
                  assoc bytevector-copy bytevector-copy! define-record-type error member
                  string->list string->utf8 string-copy string-copy! string-fill! utf8->string
                  vector->list vector-copy vector-fill!)
          (prefix (chezscheme) chez:))

  (define-syntax define-record-type
    (lambda (form)
      (syntax-case form ()
        ((_ type (construct argument ...) test (field accessor ...) ...)
         (let ((given? (lambda (name)
                         (exists (lambda (other) (bound-identifier=? name other))
                                 #'(argument ...)))))
           (with-syntax (((initial ...) (map (lambda (name) (and (given? name) name))
                                             #'(field ...)))
                         ((kind ...) (map (lambda (names)
                                            (if (null? (cdr names)) #'immutable #'mutable))
                                          #'((accessor ...) ...))))
             #'(chez:define-record-type (type construct test)
                 (nongenerative)
                 (sealed #t)
                 (protocol (lambda (new) (lambda (argument ...) (new initial ...))))
                 (fields (kind field accessor ...) ...))))))))

  ;; Defines a procedure whose last two arguments, a start and an end, are optional. With neither,
  ;; it is `whole` if that is given.
  (define-syntax define-ranged
    (syntax-rules (=>)
      ((_ (name argument ... start end) size => whole body ...)
       (define name
         (case-lambda
           ((argument ...) (whole argument ...))
           ((argument ... start) (name argument ... start size))
           ((argument ... start end) body ...))))
      ((_ (name argument ... start end) size body ...)
       (define-ranged (name argument ... start end) size
         => (lambda (argument ...) (name argument ... 0 size))
         body ...))))

  ;;; Errors

  (define (error message . irritants)
    (raise (condition (make-error)
                      (make-message-condition message)
                      (make-irritants-condition irritants))))
  (define error-object? condition?)
  (define (error-object-message e) (if (message-condition? e) (condition-message e) ""))
  (define (error-object-irritants e) (if (irritants-condition? e) (condition-irritants e) '()))
  (define file-error? i/o-filename-error?)
  (define read-error? lexical-violation?)

  ;;; Numbers

  (define (exact-integer? x) (or (fixnum? x) (bignum? x)))
  (define (square x) (* x x))
  (define (floor-quotient n d) (quotient (- n (modulo n d)) d))
  (define (floor/ n d) (values (floor-quotient n d) (modulo n d)))
  (define (truncate/ n d) (values (quotient n d) (remainder n d)))
  (alias floor-remainder modulo)
  (alias truncate-quotient quotient)
  (alias truncate-remainder remainder)

  ;;; Lists

  (define member
    (case-lambda
      ((x items) (chez:member x items))
      ((x items same?) (memp (lambda (item) (same? x item)) items))))
  (define assoc
    (case-lambda
      ((key entries) (chez:assoc key entries))
      ((key entries same?) (assp (lambda (other) (same? key other)) entries))))
  (define (list-set! items index x) (set-car! (list-tail items index) x))

  ;;; Strings

  (define-ranged (string-copy s start end) (string-length s) => chez:string-copy
    (substring s start end))
  (define-ranged (string-copy! to at from start end) (string-length from)
    (chez:string-copy! from start to at (- end start)))
  (define-ranged (string-fill! s char start end) (string-length s) => chez:string-fill!
    (do ((i start (fx+ i 1))) ((fx>= i end)) (string-set! s i char)))
  (define-ranged (string->list s start end) (string-length s) => chez:string->list
    (chez:string->list (substring s start end)))
  (define-ranged (string->vector s start end) (string-length s)
    (list->vector (string->list s start end)))
  (define (string-map f . strings) (list->string (apply map f (map string->list strings))))

  ;;; Vectors

  (define-ranged (vector-copy! to at from start end) (vector-length from)
    (let ((shift (fx- at start)))
      (if (fx<= shift 0)
          (do ((i start (fx+ i 1))) ((fx>= i end))
            (vector-set! to (fx+ i shift) (vector-ref from i)))
          (do ((i (fx- end 1) (fx- i 1))) ((fx< i start))
            (vector-set! to (fx+ i shift) (vector-ref from i))))))
  (define-ranged (vector-copy v start end) (vector-length v) => chez:vector-copy
    (let ((copy (make-vector (- end start))))
      (vector-copy! copy 0 v start end)
      copy))
  (define-ranged (vector-fill! v x start end) (vector-length v) => chez:vector-fill!
    (do ((i start (fx+ i 1))) ((fx>= i end)) (vector-set! v i x)))
  (define-ranged (vector->list v start end) (vector-length v) => chez:vector->list
    (chez:vector->list (vector-copy v start end)))
  (define-ranged (vector->string v start end) (vector-length v)
    (list->string (vector->list v start end)))
  (define (vector-append . vectors)
    (let ((joined (make-vector (apply + (map vector-length vectors)))))
      (fold-left (lambda (at v) (vector-copy! joined at v) (+ at (vector-length v))) 0 vectors)
      joined))

  ;;; Bytevectors

  (define-ranged (bytevector-copy! to at from start end) (bytevector-length from)
    (chez:bytevector-copy! from start to at (- end start)))
  (define-ranged (bytevector-copy b start end) (bytevector-length b) => chez:bytevector-copy
    (let ((copy (make-bytevector (- end start))))
      (bytevector-copy! copy 0 b start end)
      copy))
  (define-ranged (utf8->string b start end) (bytevector-length b) => chez:utf8->string
    (chez:utf8->string (bytevector-copy b start end)))
  (define-ranged (string->utf8 s start end) (string-length s) => chez:string->utf8
    (chez:string->utf8 (substring s start end)))
  (define (bytevector-append . parts)
    (u8-list->bytevector (apply append (map bytevector->u8-list parts))))

  ;;; Ports

  (define (input-port-open? port) (and (input-port? port) (not (port-closed? port))))
  (define (output-port-open? port) (and (output-port? port) (not (port-closed? port))))
  (define read-line
    (case-lambda
      (() (get-line (current-input-port)))
      ((port) (get-line port))))
  (define read-string
    (case-lambda
      ((count) (get-string-n (current-input-port) count))
      ((count port) (get-string-n port count))))
  (define write-string
    (case-lambda
      ((s) (put-string (current-output-port) s))
      ((s port) (put-string port s))
      ((s port start) (put-string port s start))
      ((s port start end) (put-string port s start (- end start))))))
