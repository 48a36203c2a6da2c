;;; Transcendental functions, and tests for infinities and NaN.

(define-library (scheme inexact)
  (import (ringtail core))
  (export acos asin atan cos exp finite? infinite? log nan? sin sqrt tan))
