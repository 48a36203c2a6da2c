;;; apply calls its first argument by a tail call.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define (in-apply n)
  (if (= n 0) 'apply (apply in-apply (list (- n 1)))))
(show (in-apply turns)) ; out: apply

(define (in-apply-of-apply n)
  (if (= n 0) 'apply-of-apply (apply apply in-apply-of-apply (- n 1) '(()))))
(show (in-apply-of-apply turns)) ; out: apply-of-apply
