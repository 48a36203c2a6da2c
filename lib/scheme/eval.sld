;;; Evaluating data as programs.

(define-library (scheme eval)
  (import (ringtail core))
  (export environment eval))
