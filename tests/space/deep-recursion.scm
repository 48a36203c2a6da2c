;;; Recursion ten million deep that allocates on the way down and on the way up.
; heavy
(import (scheme base) (lib turns))

(define (boxes n)
  (if (= n 0)
      '()
      (let* ((box (list n))
             (rest (boxes (- n 1))))
        (set-cdr! box rest)
        (cons (- (car box)) (cdr box)))))

(show (let sum ((items (boxes 10000000)) (total 0))
        (if (null? items) total (sum (cdr items) (+ total (car items))))))
; out: -50000005000000
