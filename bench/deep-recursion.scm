;;; Deep recursion: list procedures written the plain way, on half a million items.
(import (scheme base) (scheme write))

(define (range from to)
  (if (= from to) '() (cons from (range (+ from 1) to))))

(define (transform f items)
  (if (null? items) '() (cons (f (car items)) (transform f (cdr items)))))

(define (keep good? items)
  (cond ((null? items) '())
        ((good? (car items)) (cons (car items) (keep good? (cdr items))))
        (else (keep good? (cdr items)))))

(define (fold-right combine seed items)
  (if (null? items) seed (combine (car items) (fold-right combine seed (cdr items)))))

(define (one-round n)
  (let* ((items (range n (+ n 500000)))
         (tripled (transform (lambda (x) (* 3 x)) items)))
    (fold-right + 0 (fold-right cons items (keep even? tripled)))))

(write (do ((n 0 (+ n 1)) (total 0 (+ total (one-round n)))) ((= n 12) total)))
(newline)
