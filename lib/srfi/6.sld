;;; SRFI 6: string ports, as in R7RS.

(define-library (srfi 6)
  (import (ringtail core))
  (export open-input-string open-output-string get-output-string))
