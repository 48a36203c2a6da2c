;;; A continuation keeps only the variables that its frames will use.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib streams) (lib turns))

(define kept #f)

(define (walk-under-continuation stream label)
  (let ((last (call/cc (lambda (k) (set! kept k) (walk stream)))))
    (list label last)))

(define (main)
  (let ((result (walk-under-continuation (integers 0) 'continuation)))
    (show result)
    (when (number? (cadr result))
      (kept 'again))))
(main)
; out: (continuation 750000)
; out: (continuation again)
