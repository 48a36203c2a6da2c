;;; Even and odd, each defined by the other.
(import (scheme base) (scheme write))

;; A tail call need not go back to the same procedure. These two jump to each other, and use no
;; more stack for a million than for one.
(define (is-even? n)
  (if (= n 0) #t (is-odd? (- n 1))))

(define (is-odd? n)
  (if (= n 0) #f (is-even? (- n 1))))

(define (describe n)
  (display n)
  (display (if (is-even? n) " is even" " is odd"))
  (newline))

(describe 10) ; out: 10 is even
(describe 7) ; out: 7 is odd
(describe 1000001) ; out: 1000001 is odd
