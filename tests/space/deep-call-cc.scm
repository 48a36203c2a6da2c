;;; Capturing and calling continuations under a million frames. If either copied the whole stack,
;;; this would move terabytes and never finish.
; heavy
(import (scheme base) (lib turns))

(define latest #f)

(define (capture-often)
  (do ((i 0 (+ i 1))
       (total 0 (+ total (call/cc (lambda (k) (set! latest k) (if (odd? i) (k 2) 1))))))
      ((= i 400000) total)))

(define (under depth thunk)
  (if (= depth 0) (thunk) (+ 1 (under (- depth 1) thunk))))
(show (under 1000000 capture-often)) ; out: 1600000

;; A capture at every level, going down and coming back up.
(define (capture-at-each depth)
  (if (= depth 0)
      0
      (let ((below (call/cc (lambda (k) (set! latest k) (capture-at-each (- depth 1))))))
        (call/cc (lambda (k) (set! latest k) (+ below 1))))))
(show (capture-at-each 300000)) ; out: 300000
