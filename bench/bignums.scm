;;; Big integers and ratios, from two words long to thousands of digits.
(import (scheme base) (scheme write))

(define (fibonacci n)
  (do ((i 0 (+ i 1)) (a 0 b) (b 1 (+ a b))) ((= i n) a)))

(define (factorial n)
  (do ((i 1 (+ i 1)) (product 1 (* product i))) ((> i n) product)))

(define (harmonic n)
  (do ((i 1 (+ i 1)) (sum 0 (+ sum (/ i)))) ((> i n) sum)))

(define (power-modulo base exponent modulus)
  (cond ((= exponent 0) 1)
        ((even? exponent)
         (power-modulo (modulo (square base) modulus) (quotient exponent 2) modulus))
        (else (modulo (* base (power-modulo base (- exponent 1) modulus)) modulus))))

(define (count-probable-primes from count)
  (do ((n from (+ n 1))
       (found 0 (if (= 1 (power-modulo 3 (- n 1) n)) (+ found 1) found)))
      ((= n (+ from count)) found)))

(define (digit-sum n)
  (let ((sum 0))
    (string-for-each (lambda (digit) (set! sum (+ sum (- (char->integer digit) 48))))
                     (number->string n))
    sum))

(write (list (digit-sum (fibonacci 60000))
             (digit-sum (factorial 6000))
             (digit-sum (numerator (harmonic 1000)))
             (count-probable-primes (expt 10 25) 2000)
             (count-probable-primes (expt 2 400) 100)))
(newline)
