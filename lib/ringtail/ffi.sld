;;; Calling the functions of shared libraries. docs/ffi.md is the manual.

(define-library (ringtail ffi)
  (import (ringtail core))
  (export open-shared-library shared-library? foreign-procedure foreign-symbol foreign-errno
          foreign-ref foreign-set! foreign-size
          pointer? pointer+ pointer->address address->pointer pointer->string pointer->bytevector)
  (begin
    (define-record-type <shared-library>
      (make-shared-library name handle)
      shared-library?
      (name shared-library-name)
      (handle shared-library-handle))

    (define (open-shared-library name)
      (make-shared-library name (%open-shared-library name)))

    (define (handle-of who library)
      (if (shared-library? library)
          (shared-library-handle library)
          (%fail who "a shared library" library)))

    (define (foreign-symbol library name)
      (%foreign-symbol (handle-of 'foreign-symbol library) name))

    (define errno (list 0))

    (define (foreign-errno) (car errno))

    (define (foreign-procedure library name parameters result)
      (let ((function
             (%foreign-procedure (handle-of 'foreign-procedure library) name parameters result)))
        (lambda arguments (%foreign-call function arguments errno))))))
