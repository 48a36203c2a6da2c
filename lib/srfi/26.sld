;;; SRFI 26: cut and cute.

(define-library (srfi 26)
  (import (ringtail core))
  (export cut cute)
  (include-on-demand "26.scm"))
