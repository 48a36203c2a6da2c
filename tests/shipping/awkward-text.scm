;;; Names and strings that mean something to C stay text. */ /* ??/
(import (scheme base) (scheme write))

;; Each calls itself, so that it is not merely inlined and its name does reach the C.
(define (|*/ #error ??/| n) (if (= n 0) '() (cons "\"\\n%s??=" (|*/ #error ??/| (- n 1)))))
(define (|two\nlines /* λ\x0;| n) (if (= n 0) 0 (+ 1 (|two\nlines /* λ\x0;| (- n 1)))))

(display (|*/ #error ??/| 1)) (newline) ; out: ("\n%s??=)
(display (|two\nlines /* λ\x0;| 9)) (newline) ; out: 9
(write (map char->integer (string->list "λ1\x0;7"))) (newline) ; out: (955 49 0 55)
