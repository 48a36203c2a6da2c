;;; The bodies of let, let* and named let, and the result of do.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define (in-let n)
  (let ((done? (= n 0)))
    (if done? 'let (in-let (- n 1)))))
(show (in-let turns)) ; out: let

(define (in-let* n)
  (let* ((left n) (done? (= left 0)))
    (if done? 'let* (in-let* (- n 1)))))
(show (in-let* turns)) ; out: let*

(define (in-named-let n)
  (let again ((first? #t))
    (cond ((= n 0) 'named-let)
          (first? (again #f))
          (else (in-named-let (- n 1))))))
(show (in-named-let turns)) ; out: named-let

(define (in-do n)
  (do ((first? #t #f))
      ((not first?) (if (= n 0) 'do (in-do (- n 1))))))
(show (in-do turns)) ; out: do
