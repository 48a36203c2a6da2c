;;; The body of a lambda, and each body of a case-lambda.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (scheme case-lambda) (lib turns))

(define (in-lambda n)
  ((lambda (done?) (if done? 'lambda (in-lambda (- n 1)))) (= n 0)))
(show (in-lambda turns)) ; out: lambda

(define in-case-lambda
  (case-lambda
    ((n) (if (<= n 0) 'case-lambda (in-case-lambda (- n 1) 1)))
    ((n step) (in-case-lambda n step 0))
    ((n . steps) (in-case-lambda (- n (car steps))))))
(show (in-case-lambda (* 2 turns))) ; out: case-lambda
