;;; A cycle of tail calls through a program and two libraries.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib pong) (lib turns))

(define (serve n)
  (if (= n 0) 'serve (pong (- n 1) serve)))
(show (serve (* 3 turns))) ; out: serve
