;;; A control: one pair a turn does break the limits that the other tests run under.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define (leak n kept)
  (if (= n 0) kept (leak (- n 1) (cons n kept))))
(show (length (leak turns '())))
; err: out of memory
; status: 70
