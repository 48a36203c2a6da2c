;;; Procedures that dispatch on the number of their arguments.

(define-library (scheme case-lambda)
  (import (ringtail core))
  (export case-lambda))
