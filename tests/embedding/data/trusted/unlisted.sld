(define-library (trusted unlisted)
  (import (scheme base))
  (export car))
