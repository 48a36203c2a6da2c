;;; The names that a file with no import, and the REPL, have beyond those of R7RS.

(define-library (ringtail textbook)
  (import (ringtail core) (srfi private random))
  (export true false nil runtime random cons-stream the-empty-stream stream-null? stream-pair?
          stream-car stream-cdr)
  (include-on-demand "textbook.scm"))
