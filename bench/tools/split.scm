;;; Does five kinds of work in turns of a fraction of a millisecond, and times each by the clock.
;;; Prints the names that mark each in a stack, with its jiffies, for profiler.scm. The unknown tail
;;; calls of `jumps` push its own name out of the trail.
(import (scheme base) (scheme time) (scheme write))

(define (fib n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
(define (recursion) (fib 21))

(define (mix x) (modulo (+ (* x 75) 74) 65537))
(define (arithmetic) (do ((i 0 (+ i 1)) (x 1 (mix (mix x)))) ((= i 20000) x)))

(define text (make-string 2000 #\a))
(define same-text (string-copy text))
(define (leaves) (do ((i 0 (+ i 1)) (n 0 (if (string=? text same-text) (+ n 1) n))) ((= i 1000) n)))

(define (ping n k) (if (<= n 0) (k n) (pong (- n 1) k)))
(define (pong n k) ((if (odd? n) ping pong) (- n 1) k))
(define (jumps) (ping 40000 values))

(define (descend n) (if (= n 0) 0 (+ 1 (descend (- n 1)))))
(define (depth) (descend 20000))

(define kinds (list recursion arithmetic leaves jumps depth))
(define jiffies (make-vector (length kinds) 0))

(do ((round 0 (+ round 1))) ((= round 2000))
  (do ((rest kinds (cdr rest)) (i 0 (+ i 1))) ((null? rest))
    (let ((start (current-jiffy)))
      ((car rest))
      (vector-set! jiffies i (+ (vector-ref jiffies i) (- (current-jiffy) start))))))
(write (map cons
            '(("recursion") ("arithmetic") ("leaves") ("jumps" "ping" "pong") ("depth"))
            (vector->list jiffies)))
