;;; SRFI 23: reporting errors, as in R7RS.

(define-library (srfi 23)
  (import (ringtail core))
  (export error))
