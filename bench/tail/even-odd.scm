;;; Even and odd: mutual tail calls.
(import (scheme base) (scheme read) (scheme write))

(define (is-even? n) (if (= n 0) #t (is-odd? (- n 1))))
(define (is-odd? n) (if (= n 0) #f (is-even? (- n 1))))

(display (if (is-even? (read)) "even" "odd"))
(newline)
