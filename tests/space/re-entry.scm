;;; A loop that goes round by calling one continuation again and again.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define (count-by-re-entry)
  (let* ((again #f)
         (n (call/cc (lambda (k) (set! again k) 0))))
    (if (< n turns) (again (+ n 1)) n)))
(show (count-by-re-entry)) ; out: 1500000
