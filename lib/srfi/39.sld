;;; SRFI 39: parameter objects, as in R7RS.

(define-library (srfi 39)
  (import (ringtail core))
  (export make-parameter parameterize))
