;;; The bodies of letrec and letrec*, and a body after its definitions.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define (in-letrec n)
  (letrec ((done? (lambda () (= n 0))))
    (if (done?) 'letrec (in-letrec (- n 1)))))
(show (in-letrec turns)) ; out: letrec

(define (in-letrec* n)
  (letrec* ((left n) (done? (= left 0)))
    (if done? 'letrec* (in-letrec* (- n 1)))))
(show (in-letrec* turns)) ; out: letrec*

(define (in-body n)
  (define done? (= n 0))
  (if done? 'body (in-body (- n 1))))
(show (in-body turns)) ; out: body
