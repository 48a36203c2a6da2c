;;; Clocks.

(define-library (scheme time)
  (import (ringtail core))
  (export current-jiffy current-second jiffies-per-second))
