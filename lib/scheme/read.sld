;;; Reading data from text.

(define-library (scheme read)
  (import (ringtail core))
  (export read))
