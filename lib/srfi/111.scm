;;; A mutable container for one value.

(define-record-type <box>
  (box value)
  box?
  (value unbox set-box!))
