;;; call-with-values calls its second argument by a tail call.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define (in-consumer n)
  (if (= n 0) 'consumer (call-with-values (lambda () (- n 1)) in-consumer)))
(show (in-consumer turns)) ; out: consumer

(define consumers (vector #f))
(define (in-unknown-consumer n step)
  (if (= n 0)
      'unknown-consumer
      (call-with-values (lambda () (values (- n step) step)) (vector-ref consumers 0))))
(vector-set! consumers 0 in-unknown-consumer)
(show (in-unknown-consumer turns 1)) ; out: unknown-consumer
