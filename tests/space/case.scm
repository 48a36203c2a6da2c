;;; The clauses of case, and the call that => implies.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define (in-clause n)
  (case (> n 0)
    ((#t) (in-clause (- n 1)))
    ((#f) 'clause)))
(show (in-clause turns)) ; out: clause

(define (in-else n)
  (case n
    ((0) 'else)
    (else (in-else (- n 1)))))
(show (in-else turns)) ; out: else

(define (in-receiver n)
  (case (> n 0)
    ((#t) => (lambda (more?) (in-receiver (- n 1))))
    (else 'receiver)))
(show (in-receiver turns)) ; out: receiver

(define (in-else-receiver n)
  (case (- n 1)
    ((0) 'else-receiver)
    (else => in-else-receiver)))
(show (in-else-receiver turns)) ; out: else-receiver
