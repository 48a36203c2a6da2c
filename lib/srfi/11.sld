;;; SRFI 11: receiving multiple values, as in R7RS.

(define-library (srfi 11)
  (import (ringtail core))
  (export let-values let*-values))
