;;; A small recursive procedure gets one copy of itself, which halves its calls.
(import (scheme base) (scheme write))

(define (depth n) (if (= n 0) 0 (+ 1 (depth (- n 1)))))
; fires: unroll terms depth adds (= t.

(write (map depth '(0 1 2 7)))
(newline) ; out: (0 1 2 7)
