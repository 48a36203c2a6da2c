;;; SRFI 16: procedures of variable arity, as in R7RS.

(define-library (srfi 16)
  (import (ringtail core))
  (export case-lambda))
