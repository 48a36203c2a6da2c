;;; Square roots by bisection: tail calls that pass doubles.
(import (scheme base) (scheme read) (scheme write))

(define (bisect target low high)
  (let ((middle (* 0.5 (+ low high))))
    (cond ((< (- high low) 1e-9) middle)
          ((< (* middle middle) target) (bisect target middle high))
          (else (bisect target low middle)))))

(define (sum-roots n total)
  (if (= n 0)
      total
      (sum-roots (- n 1) (+ total (bisect (inexact n) 0.0 (inexact n))))))

(write (exact (truncate (sum-roots (read) 0.0))))
(newline)
