;;; SRFI 9: record types, as in R7RS.

(define-library (srfi 9)
  (import (ringtail core))
  (export define-record-type))
