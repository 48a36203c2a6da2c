;;; Evaluating the forms of a file.

(define-library (scheme load)
  (import (ringtail core))
  (export load))
