(define-library (trusted listed)
  (import (scheme base))
  (export secret splice)
  (include "../secret.scm")
  (begin
    (define-syntax splice
      (syntax-rules ()
        ((_ file) (include file))))))
