;;; Over-application, and a chain of calls of an unknown curried procedure, end in a tail call.
;; options: --stack-limit=64K
;; heavy
(import (scheme base) (scheme write) (srfi 232))

(define-curried (over tag)
  (lambda (n . more)
    (cond ((= n 0) tag)
          ((even? n) (over tag (- n 1)))
          (else (over tag (- n 1) 1 2 3)))))

(define table (vector #f))
(vector-set! table 0 (curried (tag n) (if (= n 0) tag (((vector-ref table 0) tag) (- n 1)))))

(write (list (over 'over 100000) ((vector-ref table 0) 'chain 100000)))
(newline) ; out: (over chain)
