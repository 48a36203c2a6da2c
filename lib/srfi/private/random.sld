;;; What SRFI 27 and the textbook's random share.

(define-library (srfi private random)
  (import (ringtail core))
  (export random-below)
  (include-on-demand "random.scm"))
