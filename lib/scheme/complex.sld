;;; Making complex numbers and taking them apart.

(define-library (scheme complex)
  (import (ringtail core))
  (export angle imag-part magnitude make-polar make-rectangular real-part))
