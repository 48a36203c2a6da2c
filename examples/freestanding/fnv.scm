;;; The 64-bit FNV-1a hash, which wraps on purpose, printed by C's putchar from a local array.

(import (scheme base) (ringtail c))

(declare-c (putchar (code c-int)) c-int
  (write-char (integer->char code))
  code)

(define-c (fnv-1a (data bytes)) uint64
  (do ((i 0 (+ i 1))
       (hash #xCBF29CE484222325
             (wrap-uint64 (* (bitwise-xor hash (bytevector-u8-ref data i)) #x100000001B3))))
      ((= i (bytevector-length data)) hash)))

;; The digits come out last first, so they wait in an array.
(define-c (print-decimal (n uint64)) uint8
  (let ((digits (make-bytevector 20)))
    (let divide ((n n) (count 1))
      (bytevector-u8-set! digits (- count 1) (remainder n 10))
      (if (>= n 10)
          (divide (quotient n 10) (+ count 1))
          (do ((i (- count 1) (- i 1))) ((< i 0) count)
            (putchar (+ (char->integer #\0) (bytevector-u8-ref digits i))))))))

(print-decimal (fnv-1a (string->utf8 "foobar"))) ; out: 9625390261332436968
(newline)
