;;; SRFI 8: receive.

(define-library (srfi 8)
  (import (ringtail core))
  (export receive)
  (include-on-demand "8.scm"))
