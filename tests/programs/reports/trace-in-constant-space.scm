;;; Traced tail calls keep no frames.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (scheme file) (scheme write) (ringtail debug))

(define (even n) (if (= n 0) #t (odd (- n 1))))
(define (odd n) (if (= n 0) #f (even (- n 1))))
(trace even odd)
(write (with-output-to-file "/dev/null" (lambda () (even 300000)))) ; out: #t
(newline)
