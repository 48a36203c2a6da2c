;;; An object that is no condition has a backtrace too, and big or cyclic values are cut short.
(define ring (list 1 2))
(set-cdr! (cdr ring) ring)
(define (offer x) (raise-continuable x))
(define (pass x) (offer x))
(pass (vector ring (make-list 1000000 0)))
; err: 4:19: error: uncaught exception: #(
; err: ...
; err: #0 offer
; err: tail-called by pass
; status: 70
