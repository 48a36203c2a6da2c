;;; SRFI 193: the command line.

(define-library (srfi 193)
  (import (ringtail core) (srfi private arguments))
  (export command-line command-name command-args script-file script-directory)
  (include-on-demand "193.scm"))
