;;; call/cc calls its argument by a tail call.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define (in-call/cc n)
  (if (= n 0)
      'call/cc
      (call-with-current-continuation (lambda (k) (in-call/cc (- n 1))))))
(show (in-call/cc turns)) ; out: call/cc

(define latest #f)
(define (in-kept-continuation n)
  (if (= n 0)
      'kept-continuation
      (call/cc (lambda (k) (set! latest k) (in-kept-continuation (- n 1))))))
(show (in-kept-continuation turns)) ; out: kept-continuation
