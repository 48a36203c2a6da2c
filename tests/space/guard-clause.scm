;;; A clause of guard runs in the continuation of the guard, so a retry loop is flat.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

;; Each turn would leave a frame and a handler behind, so a quarter of the turns are enough.
(define (retry n)
  (guard (left ((> left 0) (retry (- left 1)))
               (else 'gave-up))
    (raise n)))
(show (retry (quotient turns 4))) ; out: gave-up
