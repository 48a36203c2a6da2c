;;; A one-armed if, and the last expression of when, unless and begin.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib turns))

(define latest #f)

(define (in-one-armed-if n)
  (if (= n 0) 'one-armed-if (if (> n 0) (in-one-armed-if (- n 1)))))
(show (in-one-armed-if turns)) ; out: one-armed-if

(define (in-when n)
  (if (= n 0) 'when (when (> n 0) (set! latest n) (in-when (- n 1)))))
(show (in-when turns)) ; out: when

(define (in-unless n)
  (if (= n 0) 'unless (unless (< n 0) (set! latest n) (in-unless (- n 1)))))
(show (in-unless turns)) ; out: unless

(define (in-begin n)
  (if (= n 0) 'begin (begin (set! latest n) (in-begin (- n 1)))))
(show (in-begin turns)) ; out: begin
