;;; SRFI 28: basic format strings.

(define-library (srfi 28)
  (import (ringtail core) (srfi private arguments))
  (export format)
  (include-on-demand "28.scm"))
