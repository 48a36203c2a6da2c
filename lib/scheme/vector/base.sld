;;; The name that R7RS-large gives to the base of SRFI 160.

(define-library (scheme vector base)
  (re-export (srfi 160 base)))
