;;; Forcing a chain of delay-force promises takes constant space.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (scheme lazy) (lib turns))

(define (chain n)
  (if (= n 0) (delay 'forced) (delay-force (chain (- n 1)))))

;; The head of the chain stays reachable throughout.
(define promise (chain turns))
(show (force promise)) ; out: forced
(show (force promise)) ; out: forced
