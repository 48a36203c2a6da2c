;;; The bodies of let-values and let*-values.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define (in-let-values n)
  (let-values (((done? next) (values (= n 0) (- n 1))))
    (if done? 'let-values (in-let-values next))))
(show (in-let-values turns)) ; out: let-values

(define (in-let*-values n)
  (let*-values (((left step) (values n 1))
                ((next) (- left step)))
    (if (= n 0) 'let*-values (in-let*-values next))))
(show (in-let*-values turns)) ; out: let*-values
