;;; Counts the ways to place eleven queens, and the primes below one million.
;;; Try: ringtail profile examples/puzzle.scm

(import (scheme base) (scheme write))

(define (attacks? column other distance)
  (or (= column other) (= (abs (- column other)) distance)))

(define (safe? column placed)
  (let next ((rest placed) (distance 1))
    (or (null? rest)
        (and (not (attacks? column (car rest) distance))
             (next (cdr rest) (+ distance 1))))))

(define (count-from size placed left)
  (if (= left 0)
      1
      (do ((column 0 (+ column 1))
           (ways 0 (if (safe? column placed)
                       (+ ways (count-from size (cons column placed) (- left 1)))
                       ways)))
          ((= column size) ways))))

(define (queens size) (count-from size '() size))

(define (has-factor? n divisor)
  (and (<= (* divisor divisor) n)
       (or (zero? (remainder n divisor)) (has-factor? n (+ divisor 2)))))

(define (prime? n) (not (has-factor? n 3)))

(define (count-primes n limit count)
  (if (> n limit)
      count
      (count-primes (+ n 2) limit (if (prime? n) (+ count 1) count))))

(define (primes limit) (count-primes 3 limit 1))

(define (report name count)
  (for-each display (list name ": " count "\n")))

(define (finish) (report "primes" (primes 1000000)))

(define (main)
  (report "queens" (queens 11))
  (finish))

(main)
; out: queens: 2680
; out: primes: 78498
; heavy
