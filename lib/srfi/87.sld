;;; SRFI 87: => in case clauses, as in R7RS.

(define-library (srfi 87)
  (import (ringtail core))
  (export case else =>))
