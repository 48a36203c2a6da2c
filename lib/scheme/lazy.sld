;;; Promises.

(define-library (scheme lazy)
  (import (ringtail core))
  (export delay delay-force force make-promise promise?))
