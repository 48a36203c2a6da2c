(library (scheme time)
  (export current-jiffy current-second jiffies-per-second)
  (import (chezscheme))

  (define (nanoseconds clock)
    (let ((now (current-time clock)))
      (+ (* (time-second now) 1000000000) (time-nanosecond now))))

  (define (current-jiffy) (nanoseconds 'time-monotonic))
  (define (jiffies-per-second) 1000000000)
  (define (current-second) (/ (nanoseconds 'time-utc) 1e9)))
