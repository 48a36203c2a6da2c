;;; Times tail-recursive procedures against twins that do the same work by non-tail recursion, and
;;; prints the ratios. Each pair takes turns, and the best of five times counts.
(import (scheme base) (scheme time) (scheme write))

(define (sum n) (if (= n 0) 0 (+ n (sum (- n 1)))))
(define (sum-onto n total) (if (= n 0) total (sum-onto (- n 1) (+ n total))))

(define (factorial n) (if (= n 0) 1 (* n (factorial (- n 1)))))
(define (factorial-onto n product) (if (= n 0) product (factorial-onto (- n 1) (* n product))))

(define (size items) (if (null? items) 0 (+ 1 (size (cdr items)))))
(define (size-onto items count) (if (null? items) count (size-onto (cdr items) (+ count 1))))

(define (upto n) (if (= n 0) '() (cons n (upto (- n 1)))))
(define (upto-onto i n items) (if (> i n) items (upto-onto (+ i 1) n (cons i items))))

(define (jiffies procedure input turns)
  (let ((start (current-jiffy)) (results (vector #f)))
    (do ((i 0 (+ i 1))) ((= i turns) (- (current-jiffy) start))
      (vector-set! results 0 (procedure input)))))

(define (compare name tail plain input turns)
  (unless (equal? (tail input) (plain input))
    (error "the twins disagree:" name))
  (do ((round 0 (+ round 1))
       (tail-times '() (cons (jiffies tail input turns) tail-times))
       (plain-times '() (cons (jiffies plain input turns) plain-times)))
      ((= round 5)
       (for-each display
                 (list name ": " (hundredths (/ (apply min tail-times) (apply min plain-times)))
                       "\n")))))

(define (hundredths x) (/ (round (* 100 x)) 100.))

(compare "sum to 10" (lambda (n) (sum-onto n 0)) sum 10 5000000)
(compare "sum to 1,000,000" (lambda (n) (sum-onto n 0)) sum 1000000 50)
(compare "factorial of 15" (lambda (n) (factorial-onto n 1)) factorial 15 5000000)
(compare "length of 1,000" (lambda (items) (size-onto items 0)) size (upto 1000) 50000)
(compare "list of 1,000" (lambda (n) (upto-onto 1 n '())) upto 1000 50000)
