;;; Quicksort that recurses on the smaller part and tail-calls on the larger.
;;;
;;; Only the first of its two calls keeps a frame, and that one gets at most half of the items. So
;;; however bad the pivots are, n items never need more than log2 n frames.
(import (scheme base) (scheme write))

(define (swap! items i j)
  (let ((item (vector-ref items i)))
    (vector-set! items i (vector-ref items j))
    (vector-set! items j item)))

;; Takes the middle item as the pivot, moves the lesser items before it, and gives its new place.
(define (partition! items start end less?)
  (let ((last (- end 1)))
    (swap! items (quotient (+ start end) 2) last)
    (let scan ((i start) (place start))
      (cond ((= i last) (swap! items place last) place)
            ((less? (vector-ref items i) (vector-ref items last))
             (swap! items i place)
             (scan (+ i 1) (+ place 1)))
            (else (scan (+ i 1) place))))))

(define (quicksort! items less?)
  (let sort! ((start 0) (end (vector-length items)))
    (when (> (- end start) 1)
      (let ((place (partition! items start end less?)))
        (cond ((< (- place start) (- end place))
               (sort! start place)
               (sort! (+ place 1) end))
              (else
               (sort! (+ place 1) end)
               (sort! start place)))))))

(define (show-sorted items less?)
  (quicksort! items less?)
  (write items)
  (newline))

(show-sorted (vector 27 18 2 8 45 9 0 4 5) <) ; out: #(0 2 4 5 8 9 18 27 45)
(show-sorted (vector "tail" "call" "ring" "jump") string<?) ; out: #("call" "jump" "ring" "tail")
