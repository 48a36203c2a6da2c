;;; A part is read once, and an object that is only taken apart is not made.
(import (scheme base) (scheme write))

(define-record-type point (make-point x y) point? (x point-x set-point-x!) (y point-y))

(define (middle a b)
  (make-point (/ (+ (point-x a) (point-x b)) 2) (/ (+ (point-y a) (point-y b)) 2)))

(define (height-of-middle a b) (point-y (middle a b)))
; fires: reuse low height-of-middle removes allocate

(define (second-and-rest items) (cons (cadr items) (cddr items)))

;; A store through one name is seen through another.
(define (after-store a b)
  (let ((before (point-x a)))
    (set-point-x! b 9)
    (list before (point-x a))))

(define (after-call pair change!)
  (let ((before (car pair)))
    (change!)
    (list before (car pair))))

(define (after-item-store items i k)
  (let ((before (vector-ref items i)))
    (vector-set! items k 'new)
    (list before (vector-ref items i))))

;; What was put in the pair is a variable that the same jump changes.
(define (last-before limit)
  (let loop ((i 0) (previous #f))
    (if (< i limit)
        (let ((held (cons i i))) (loop (+ i 1) (car held)))
        previous)))

(define (call procedure . arguments) (write (apply procedure arguments)) (newline))

(call height-of-middle (make-point 0 2) (make-point 4 6)) ; out: 4
(call second-and-rest '(1 2 3)) ; out: (2 3)
(let ((p (make-point 1 2))) (call after-store p p)) ; out: (1 9)
(let ((p (list 1))) (call after-call p (lambda () (set-car! p 2)))) ; out: (1 2)
(call after-item-store (vector 'old) 0 0) ; out: (old new)
(call last-before 5) ; out: 4
