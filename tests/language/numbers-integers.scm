;;; Exact integers, above all where a fixnum (61 bits) or a limb (64 bits) ends.

(import (scheme base) (tests check))

(define-syntax both
  (syntax-rules ()
    ((_ expression) (call-with-values (lambda () expression) list))))

;; Across the fixnum boundary and back
(check (+ 1152921504606846975 1) 1152921504606846976)
(check (- -1152921504606846976 1) -1152921504606846977)
(check (- 1152921504606846976 1) 1152921504606846975)
(check (- -1152921504606846976) 1152921504606846976)
(check (- 1152921504606846976) -1152921504606846976)
(check (abs -1152921504606846976) 1152921504606846976)
(check (* -1152921504606846976 -1) 1152921504606846976)
(check (/ -1152921504606846976 -1) 1152921504606846976)
(check (quotient -1152921504606846976 -1) 1152921504606846976)
(check (floor-quotient -1152921504606846976 -1) 1152921504606846976)
(check (remainder -1152921504606846976 -1) 0)
(check (quotient -1152921504606846976 1152921504606846976) -1)
(check (gcd -1152921504606846976 0) 1152921504606846976)
(check (square 1073741824) 1152921504606846976)
(check (* 4294967296 4294967296) 18446744073709551616)
(check (+ 18446744073709551615 1) 18446744073709551616)
(check (- (expt 2 6400) (- (expt 2 6400) 7)) 7)
(check (< -18446744073709551617 -18446744073709551616 0 18446744073709551616) #t)

;; Any number of arguments
(check (+) 0)
(check (*) 1)
(check (- 3 4 5) -6)
(check (apply + '(1 2 3 4)) 10)
(check (gcd) 0)
(check (lcm) 1)
(check (gcd -4) 4)
(check (lcm -4) 4)
(check (gcd 12 18 -8) 2)
(check (lcm 4 0) 0)
(check (lcm 32.0 -36) 288.0)
(check (gcd (expt 6 100) (expt 10 80)) (expt 2 80))

;; Division
(check (both (floor/ -5 2)) '(-3 1))
(check (both (floor/ 5 -2)) '(-3 -1))
(check (both (floor/ -5 -2)) '(2 -1))
(check (both (truncate/ -5 2)) '(-2 -1))
(check (both (truncate/ -5.0 -2)) '(2.0 -1.0))
(check (both (floor/ 1e22 7)) '(1.4285714285714286e21 4.0))
(check (both (floor/ -1 18446744073709551616)) '(-1 18446744073709551615))
(check (modulo (- (expt 10 40)) 7) 3)
(check (remainder (- (expt 10 40)) 7) -4)
(check (floor-quotient (- (expt 10 60)) (expt 10 58)) -100)
(check (odd? 18446744073709551617) #t)
(check (odd? -3.0) #t)
(check (even? 1e300) #t)

;; Roots and powers
(check (both (exact-integer-sqrt 0)) '(0 0))
(check (both (exact-integer-sqrt 1152921504606846975)) '(1073741823 2147483646))
(check (both (exact-integer-sqrt (+ (expt 10 40) 5))) '(100000000000000000000 5))
(check (expt 0 0) 1)
(check (expt -2 63) -9223372036854775808)
(check (expt 3 40) 12157665459056928801)
(check (expt -1 100000000000000000001) -1)
(check (expt 0 100000000000000000001) 0)

;; The largest integer has 2^28 bits
(check (even? (expt 2 268435455)) #t)
(check-error (expt 2 268435456) "expt: an exact integer is limited to 268435456 bits")
(check-error (* 2 (expt 2 268435455)) "*: an exact integer is limited")
(check-error (expt 10 1000000000000) "expt: an exact integer is limited")
(check-error (expt 1/2 100000000000000000000) "expt: an exact integer is limited")
(check-error (expt 1+i 1000000000000) "expt: an exact integer is limited")

;; Mistakes
(check-error (+ 1 "2") "+: expected a number, got \"2\"")
(check-error (* "2") "*: expected a number")
(check-error (< 2 1 "0") "<: expected a number")
(check-error (quotient 1 0) "quotient: division by zero")
(check-error (modulo 1.0 0.0) "modulo: division by zero")
(check-error (remainder 1.5 2) "remainder: expected an integer, got 1.5")
(check-error (odd? +inf.0) "odd?: expected an integer")
(check-error (gcd 1/2 2) "gcd: expected an integer")
(check-error (floor/ 1 0) "floor/: expected a divisor other than zero")
(check-error (truncate/ 1/2 1) "truncate/: expected an integer")
(check-error (exact-integer-sqrt -1) "exact-integer-sqrt: expected a non-negative exact integer")

(check-done)
