;;; The bitwise operations, which see a negative integer in two's complement.

(import (scheme base) (srfi 151) (tests check))

(check (bitwise-and) -1)
(check (bitwise-ior) 0)
(check (bitwise-xor 12 10 1) 7)
(check (bitwise-and -18446744073709551617 255) 255)
(check (bitwise-and -18446744073709551615 -18446744073709551614) -18446744073709551616)
(check (bitwise-ior (expt 2 100) -1) -1)
(check (bitwise-xor (expt 2 100) (+ (expt 2 100) 5)) 5)
(check (bitwise-not 1152921504606846975) -1152921504606846976)
(check (bitwise-not (expt 2 64)) -18446744073709551617)

(check (arithmetic-shift 1 60) 1152921504606846976)
(check (arithmetic-shift -1 64) -18446744073709551616)
(check (arithmetic-shift -5 -1) -3)
(check (arithmetic-shift -18446744073709551616 -64) -1)
(check (arithmetic-shift -18446744073709551617 -64) -2)
(check (arithmetic-shift -5 -100000000000000000000) -1)
(check (arithmetic-shift 0 100000000000000000000) 0)

(check (bit-count 13) 3)
(check (bit-count -13) 2)
(check (bit-count (- (expt 2 100))) 100)
(check (integer-length 0) 0)
(check (integer-length -1) 0)
(check (integer-length (expt 2 64)) 65)
(check (integer-length (- (expt 2 64))) 64)

(check-error (arithmetic-shift 1 268435456) "arithmetic-shift: an exact integer is limited")
(check-error (bitwise-and 1.0 1) "bitwise-and: expected an exact integer, got 1.0")

(check-done)
