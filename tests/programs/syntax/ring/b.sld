(define-library (ring b)
  (import (ring a)))
