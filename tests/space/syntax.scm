;;; The bodies of let-syntax, letrec-syntax and cond-expand.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define (in-let-syntax n)
  (let-syntax ((done? (syntax-rules () ((_) (= n 0)))))
    (if (done?) 'let-syntax (in-let-syntax (- n 1)))))
(show (in-let-syntax turns)) ; out: let-syntax

(define (in-letrec-syntax n)
  (letrec-syntax ((done? (syntax-rules () ((_) (done? n)) ((_ x) (= x 0)))))
    (if (done?) 'letrec-syntax (in-letrec-syntax (- n 1)))))
(show (in-letrec-syntax turns)) ; out: letrec-syntax

(define (in-cond-expand n)
  (cond-expand
    (r7rs (if (= n 0) 'cond-expand (in-cond-expand (- n 1))))))
(show (in-cond-expand turns)) ; out: cond-expand
