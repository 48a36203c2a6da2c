;;; An accumulating sum: a self tail call.
(import (scheme base) (scheme read) (scheme write))

(define (sum n total)
  (if (= n 0) total (sum (- n 1) (+ total n))))

(write (sum (read) 0))
(newline)
