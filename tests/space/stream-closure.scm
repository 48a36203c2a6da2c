;;; A closure keeps only the variables that it uses.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib streams) (lib turns))

(define kept #f)

;; The two closures are made together, and only one of them needs the stream.
(define (beside-a-sibling stream label)
  (define (get-label) label)
  (define (finish) (walk stream))
  (set! kept finish)
  (let ((run kept))
    (set! kept get-label)
    (run)))
(show (beside-a-sibling (integers 0) 'sibling)) ; out: 750000
(show (kept)) ; out: sibling

;; A running closure is not kept for the sake of one variable while another is dead.
(define (make-walker stream label)
  (lambda ()
    (let ((last (walk stream)))
      (list label last))))
(define (run-kept)
  (let ((run kept))
    (set! kept #f)
    (run)))
(set! kept (make-walker (integers 0) 'running))
(show (run-kept)) ; out: (running 750000)
