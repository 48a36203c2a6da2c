;;; The environment of the REPL.

(define-library (scheme repl)
  (import (ringtail core))
  (export interaction-environment))
