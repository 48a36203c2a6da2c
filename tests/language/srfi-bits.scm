;;; SRFI 60, and what SRFI 151 adds to the primitives of tests/language/numbers-bits.scm.

(import (scheme base) (srfi 60) (srfi 151) (tests check))

(define big (expt 2 100))

(check (map (lambda (f) (f #b1100 #b1010))
            (list bitwise-eqv bitwise-nand bitwise-nor bitwise-andc1 bitwise-andc2 bitwise-orc1
                  bitwise-orc2 logand logior logxor logtest every-bit-set?))
       '(-7 -9 -15 2 4 -5 -3 8 14 6 #t #f))
(check (list (bitwise-eqv) (bitwise-eqv 1 2 4) (bitwise-if 3 1 8)) '(-1 7 9))
(check (map first-set-bit (list 0 1 -12 big)) '(-1 0 2 100))
(check (list (bit-set? 500 -1) (copy-bit 100 0 #t) (copy-bit 0 -1 #f) (bit-swap 0 100 1))
       (list #t big -2 big))
(check (map (lambda (f) (f #b101100 1 4))
            (list bit-field bit-field-any? bit-field-every? bit-field-clear bit-field-set
                  bit-field-reverse reverse-bit-field))
       '(#b110 #t #f #b100000 #b101110 #b100110 #b100110))
(check (list (bit-field -1 0 100) (bit-field 6 1 big) (bit-field-reverse 1 0 101))
       (list (- big 1) 3 big))
(check (list (bit-field-replace #b1111 #b10 1 3) (copy-bit-field 0 -1 1 3)
             (bit-field-replace-same #b1111 #b10 1 3) (bit-field-rotate #b0011 -1 1 4)
             (rotate-bit-field #b0011 4 1 4) (rotate-bit-field 5 1 3 0))
       '(#b1101 #b110 #b1011 #b1001 #b0101 5))
(check (list (bits->list 6) (bits->vector 1 2) (integer->list 6) (integer->list 1 2))
       '((#f #t #t) #(#t #f) (#t #t #f) (#f #t)))
(check (list (list->bits (bits->list (+ big 5))) (vector->bits '#(#f #t)) (bits #t #f)
             (list->integer '(#t #f)) (booleans->integer #f #t)
             (bitwise-unfold null? car cdr '(#f 1)))
       (list (+ big 5) 2 1 2 1 2))
(check (bitwise-fold cons '() 6) '(#t #t #f))
(check (let ((n 0)) (bitwise-for-each (lambda (bit) (set! n (+ n 1))) 8) n) 4)
(check (let* ((next (make-bitwise-generator -2)) (a (next)) (b (next))) (list a b (next)))
       '(#f #t #t))

(check-error (bitwise-nand 1 2.0) "bitwise-nand: expected an exact integer, got 2.0")
(check-error (bit-set? -1 0) "bit-set?: expected a non-negative exact integer")
(check-error (bit-field 1 2 1) "bit-field: expected an end that is not before the start")
(check-error (bits 1) "bits: expected a boolean")

(check-done)
