;;; The clauses of cond, and the call that => implies.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define (in-clause n)
  (cond ((> n 0) (in-clause (- n 1)))
        ((= n 0) 'clause)))
(show (in-clause turns)) ; out: clause

(define (in-else n)
  (cond ((= n 0) 'else)
        (else (in-else (- n 1)))))
(show (in-else turns)) ; out: else

(define (in-receiver n)
  (cond ((= n 0) 'receiver)
        ((- n 1) => in-receiver)))
(show (in-receiver turns)) ; out: receiver
