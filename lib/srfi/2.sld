;;; SRFI 2: and-let*.

(define-library (srfi 2)
  (import (ringtail core))
  (export and-let*)
  (include-on-demand "2.scm"))
