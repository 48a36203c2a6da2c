;;; A frame that waits for a call does not keep a variable that it will not use again.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib streams) (lib turns))

(define (as-argument stream)
  (list 'argument (walk stream)))
(show (as-argument (integers 0))) ; out: (argument 750000)

;; The stream is saved across one call, and dead across the next.
(define (as-local start)
  (let ((stream (integers start)))
    (show (car stream)) ; out: 0
    (list 'local (walk stream) start)))
(show (as-local 0)) ; out: (local 750000 0)
