;;; A small loop with no call takes several turns between polls.
(import (scheme base) (scheme write))

(define (sum n total)
  (if (= n 0) total (sum (- n 1) (+ total n))))
; fires: turns low sum repeats try-add

(write (map (lambda (n) (apply sum (list n 0))) '(0 1 2 3 4 5 6 7 8 9)))
(newline) ; out: (0 1 3 6 10 15 21 28 36 45)
(write (apply sum (list 7 (- (expt 2 60) 15))))
(newline) ; out: 1152921504606846989
