;;; SRFI 145: assumptions.

(define-library (srfi 145)
  (import (ringtail core))
  (export assume)
  (include-on-demand "145.scm"))
