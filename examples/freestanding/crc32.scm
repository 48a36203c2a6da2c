;;; CRC-32, as in Ethernet and zip. The table is computed by ordinary Scheme while the file is
;;; translated, and reaches the C as 256 constants.

(import (scheme base) (scheme write) (ringtail c))

(define polynomial #xEDB88320)

(define (divide-byte byte)
  (do ((bit 0 (+ bit 1))
       (rest byte (bitwise-xor (arithmetic-shift rest -1) (if (odd? rest) polynomial 0))))
      ((= bit 8) rest)))

(define remainders
  (do ((table (make-vector 256))
       (byte 0 (+ byte 1)))
      ((= byte 256) table)
    (vector-set! table byte (divide-byte byte))))

(define (add-byte crc byte)
  (bitwise-xor (vector-ref remainders (bitwise-and (bitwise-xor crc byte) #xFF))
               (arithmetic-shift crc -8)))

(define-c (crc32 (data bytes)) int
  (let next ((i 0) (crc #xFFFFFFFF))
    (if (< i (bytevector-length data))
        (next (+ i 1) (add-byte crc (bytevector-u8-ref data i)))
        (bitwise-xor crc #xFFFFFFFF))))

;;; What no define-c needs is left out of the C.

(display (number->string (crc32 (string->utf8 "123456789")) 16)) ; out: cbf43926
(newline)
(display (crc32 (bytevector)))                                   ; out: 0
(newline)
