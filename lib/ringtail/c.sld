;;; Marks what `ringtail emit-c --freestanding` translates; see docs/freestanding.md.
;;;
;;; Each form leaves a call of a procedure that does nothing. The translator knows those three
;;; procedures by their traits, and the optimiser removes them when the file is simply run.

(define-library (ringtail c)
  (import (ringtail core))
  (export define-c declare-c max-depth
          bitwise-and bitwise-ior bitwise-xor bitwise-not arithmetic-shift
          wrap-uint8 wrap-uint16 wrap-uint32 wrap-uint64 wrap-int8 wrap-int16 wrap-int32 wrap-int64)
  (begin
    (define-syntax define-wrap
      (syntax-rules ()
        ((_ name least most)
         (define (name n)
           (unless (exact-integer? n) (%fail 'name "an exact integer" n))
           (if (<= least n most) n (+ (bitwise-and (- n least) (- most least)) least))))))

    (define-wrap wrap-uint8 0 #xFF)
    (define-wrap wrap-uint16 0 #xFFFF)
    (define-wrap wrap-uint32 0 #xFFFFFFFF)
    (define-wrap wrap-uint64 0 #xFFFFFFFFFFFFFFFF)
    (define-wrap wrap-int8 #x-80 #x7F)
    (define-wrap wrap-int16 #x-8000 #x7FFF)
    (define-wrap wrap-int32 #x-80000000 #x7FFFFFFF)
    (define-wrap wrap-int64 #x-8000000000000000 #x7FFFFFFFFFFFFFFF)

    (define (%c-export types) (%declare c-export) #f)
    (define (%c-import types) (%declare c-import) #f)
    (define (%c-max-depth limit) (%declare c-max-depth) #f)

    (define-syntax define-c
      (syntax-rules ()
        ((_ (name (parameter type) ...) result first rest ...)
         (define (name parameter ...)
           (%c-export '(result type ...))
           (let () first rest ...)))
        ((_ . other)
         (syntax-error "define-c: expected (name (parameter type) ...), a result type and a body, got"
                       (define-c . other)))))

    ;; The body stands in for the C function when the file is run.
    (define-syntax declare-c
      (syntax-rules ()
        ((_ (name (parameter type) ...) result)
         (declare-c (name (parameter type) ...) result
           (error "declare-c: there is no body to stand in for the C function" 'name)))
        ((_ (name (parameter type) ...) result first rest ...)
         (define (name parameter ...)
           (%c-import '(result type ...))
           (let () first rest ...)))
        ((_ . other)
         (syntax-error "declare-c: expected (name (parameter type) ...) and a result type, got"
                       (declare-c . other)))))

    (define-syntax max-depth
      (syntax-rules ()
        ((_ limit) (%c-max-depth limit))
        ((_ . other)
         (syntax-error "max-depth: expected one number, got" (max-depth . other)))))))
