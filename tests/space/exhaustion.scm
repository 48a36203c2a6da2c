;;; An exhausted stack or heap is a condition, and the program can go on after it, many times.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define (recurse n) (+ 1 (recurse (+ n 1))))
(define (hoard kept) (if (null? kept) kept (hoard (cons (make-vector 20 0) kept))))

;; Gives the start of the message that the thunk raises.
(define (failure-of thunk)
  (guard (e ((error-object? e) (substring (error-object-message e) 0 14)))
    (thunk)))

(define (exhaust-both)
  (let* ((stack (failure-of (lambda () (recurse 0))))
         (heap (failure-of (lambda () (hoard '(0))))))
    (list stack heap)))
(show (exhaust-both)) ; out: ("stack overflow" "out of memory:")
(show (exhaust-both)) ; out: ("stack overflow" "out of memory:")
(show (failure-of (lambda () (make-vector 100000000 0)))) ; out: "out of memory:"

;; After thunks run on the way out, and a handler has room to work where the limit was met.
(show (failure-of (lambda ()
                    (dynamic-wind list (lambda () (recurse 0)) (lambda () (show 'after))))))
; out: after
; out: "stack overflow"
(define (work-in-handler thunk)
  (call/cc (lambda (k)
             (with-exception-handler (lambda (e) (k (map - (make-list 3 1)))) thunk))))
(show (work-in-handler (lambda () (recurse 0)))) ; out: (-1 -1 -1)
(show (work-in-handler (lambda () (hoard '(0))))) ; out: (-1 -1 -1)

;; The room has come back.
(show (let down ((n 1000)) (if (= n 0) 0 (+ 1 (down (- n 1)))))) ; out: 1000
(show (length (make-list 200000 0))) ; out: 200000
