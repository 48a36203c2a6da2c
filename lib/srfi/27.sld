;;; SRFI 27: sources of random bits.

(define-library (srfi 27)
  (import (ringtail core) (srfi private arguments) (srfi private random))
  (export random-integer random-real default-random-source make-random-source random-source?
          random-source-state-ref random-source-state-set! random-source-randomize!
          random-source-pseudo-randomize! random-source-make-integers random-source-make-reals)
  (include-on-demand "27.scm"))
