;;; SRFI 60: integers as bits.

(define-library (srfi 60)
  (import (ringtail core) (srfi private arguments) (srfi private bits) (srfi 151))
  (export bitwise-and bitwise-ior bitwise-xor bitwise-not bitwise-if bit-count integer-length
          first-set-bit bit-set? copy-bit bit-field copy-bit-field arithmetic-shift
          rotate-bit-field reverse-bit-field integer->list list->integer booleans->integer
          (rename bitwise-and logand) (rename bitwise-ior logior) (rename bitwise-xor logxor)
          (rename bitwise-not lognot) (rename bitwise-if bitwise-merge)
          (rename any-bit-set? logtest) (rename any-bit-set? any-bits-set?)
          (rename bit-count logcount) (rename first-set-bit log2-binary-factors)
          (rename bit-set? logbit?) (rename arithmetic-shift ash))
  (include-on-demand "60.scm"))
