;;; SRFI 111: boxes.

(define-library (srfi 111)
  (import (ringtail core))
  (export box box? unbox set-box!)
  (include-on-demand "111.scm"))
