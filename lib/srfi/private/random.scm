;;; Random integers of any size, from a state of src/builtins/random.c.

;; `limit` is a positive exact integer.
(define (random-below state limit)
  (if (<= limit #xfffffffffffffff)
      (%random-below state limit)
      (let ((candidate (random-bits state (integer-length (- limit 1)))))
        (if (< candidate limit) candidate (random-below state limit)))))

(define (random-bits state count)
  (if (< count 60)
      (%random-below state (arithmetic-shift 1 count))
      (let* ((half (quotient count 2))
             (low (random-bits state half)))
        (+ low (arithmetic-shift (random-bits state (- count half)) half)))))
