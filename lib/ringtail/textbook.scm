;;; What the programs in Structure and Interpretation of Computer Programs take for granted.

(define true #t)
(define false #f)
(define nil '())

;; In microseconds.
(define (runtime)
  (quotient (* (current-jiffy) 1000000) (jiffies-per-second)))

(define random-state (%unpredictable-state))

(define (random limit)
  (cond ((and (exact-integer? limit) (> limit 0)) (random-below random-state limit))
        ((and (real? limit) (inexact? limit) (< 0 limit +inf.0))
         (* limit (%random-fraction random-state)))
        (else (%fail 'random "a positive exact integer or inexact real" limit))))

;; A stream is a pair whose cdr is a promise, as the book's own stream-car and stream-cdr assume.
(define-syntax cons-stream
  (syntax-rules ()
    ((_ first rest) (cons first (delay rest)))))

(define the-empty-stream '())

(define (stream-null? x)
  (null? x))

(define (stream-pair? x)
  (and (pair? x) (promise? (cdr x))))

(define (stream-car stream)
  (if (stream-pair? stream) (car stream) (%fail 'stream-car "a stream that is not empty" stream)))

(define (stream-cdr stream)
  (if (stream-pair? stream)
      (force (cdr stream))
      (%fail 'stream-cdr "a stream that is not empty" stream)))
