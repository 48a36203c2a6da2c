;;; A path that knows a number to be a fixnum is kept apart from one that does not.
(import (scheme base) (scheme write))

(define (mix flag x)
  (let ((y (if flag 1 x)))
    (+ y 41)))
; fires: block-versions low mix adds = add

(write (map mix '(#t #f #f) '(0 2 1/2)))
(newline) ; out: (42 43 83/2)
