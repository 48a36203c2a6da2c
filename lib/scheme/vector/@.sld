;;; The name that R7RS-large gives to SRFI 160's library of @vectors.

(define-library (scheme vector @)
  (re-export (srfi 160 @)))
