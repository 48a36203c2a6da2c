;;; The command line, the environment and exiting.

(define-library (scheme process-context)
  (import (ringtail core))
  (export command-line emergency-exit exit get-environment-variable get-environment-variables))
