;;; The name that R7RS-large gives to the bytevectors of R6RS.

(define-library (scheme bytevector)
  (re-export (rnrs bytevectors)))
