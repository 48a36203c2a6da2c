;;; A large live heap: ten million items in a vector, which are changed and replaced at random.
;;; Prints the longest time between two steps, which is the longest pause of the collector.
(import (scheme base) (scheme read) (scheme time) (scheme write))

(define-record-type item
  (make-item key notes)
  item?
  (key item-key)
  (notes item-notes set-item-notes!))

(define size (read))
(define items (make-vector size #f))

(define latest (current-jiffy))
(define longest 0)

(define (note-time! step)
  (when (= (remainder step 1024) 0)
    (let ((now (current-jiffy)))
      (set! longest (max longest (- now latest)))
      (set! latest now))))

(do ((i 0 (+ i 1)))
    ((= i size))
  (vector-set! items i (make-item i (list i)))
  (note-time! i))

(do ((step 0 (+ step 1))
     (seed 1 (remainder (* seed 48271) 2147483647)))
    ((= step (* 3 size)))
  (let* ((index (remainder seed size))
         (item (vector-ref items index)))
    (if (even? step)
        (set-item-notes! item (list (item-key item)))
        (vector-set! items index (make-item step (item-notes item)))))
  (note-time! step))

(write (round (/ (* 1000 longest) (jiffies-per-second))))
(newline)
