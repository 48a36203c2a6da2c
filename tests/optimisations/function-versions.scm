;;; A procedure gets a version for fixnums, and one that takes its doubles unboxed.
(import (scheme base) (scheme write))

(define (power x n)
  (cond ((= n 0) 1)
        ((even? n) (let ((half (power x (quotient n 2)))) (* half half)))
        (else (* x (power x (- n 1))))))
; fires: function-versions low power adds arguments fi

(write (list (power 1.5 2) (power 2 70)))
(newline) ; out: (2.25 1180591620717411303424)
