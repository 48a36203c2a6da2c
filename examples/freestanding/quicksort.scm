;;; Quicksort that recurses on the smaller part and loops on the larger. Each pending call has at
;;; least halved the range, so 64 frames are enough for any array.

(import (scheme base) (scheme write) (ringtail c))

(define (swap! items i j)
  (let ((item (vector-ref items i)))
    (vector-set! items i (vector-ref items j))
    (vector-set! items j item)))

;; Hoare's scheme. Gives the last index of the lower part.
(define (partition! items low high)
  (let ((pivot (vector-ref items (+ low (quotient (- high low) 2)))))
    (let scan ((i low) (j high))
      (let ((i (let up ((i i)) (if (< (vector-ref items i) pivot) (up (+ i 1)) i)))
            (j (let down ((j j)) (if (> (vector-ref items j) pivot) (down (- j 1)) j))))
        (cond ((< i j)
               (swap! items i j)
               (scan (+ i 1) (- j 1)))
              (else j))))))

(define (sort-range! items low high)
  (max-depth 64)
  (when (< low high)
    (let ((split (partition! items low high)))
      (cond ((< (- split low) (- high split))
             (sort-range! items low split)
             (sort-range! items (+ split 1) high))
            (else
             (sort-range! items (+ split 1) high)
             (sort-range! items low split))))))

(define-c (quicksort! (items ints)) void
  (sort-range! items 0 (- (vector-length items) 1)))

(define sample (vector 31 -4 15 9 26 5 -35 8 9 7))
(quicksort! sample)
(display sample) ; out: #(-35 -4 5 7 8 9 9 15 26 31)
(newline)
