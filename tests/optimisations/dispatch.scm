;;; A `cond` over record types looks at the record once.
(import (rnrs))

(define-record-type leaf)
(define-record-type branch)
(define-record-type twig (parent branch))
(define-record-type root)

(define (kind x)
  (cond ((leaf? x) 'leaf) ((branch? x) 'branch) (else 'other)))
; fires: dispatch low kind merges tagged

(write (map kind (list (make-leaf) (make-branch) (make-twig) (make-root) 5)))
(newline) ; out: (leaf branch branch other other)
