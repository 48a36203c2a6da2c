;;; Constants are worked out when compiling, through constant globals too. An error is left for the
;;; time when it is reached.
(import (scheme base) (scheme write))

(define minutes 60)
(define day (* 24 minutes minutes))
(define (week) (if (> day 0) (* 7 day) (/ 1 0)))
; fires: fold terms week adds '604800

(write (map (lambda (f) (f)) (list week)))
(newline) ; out: (604800)
