;;; What the generated programs do not reach. The tests/freestanding/corners script checks each
;;; function, and names the lines that trap.

(import (scheme base) (scheme write) (ringtail c))

(define-c (add (a int) (b int)) int (+ a b))
(define-c (divide (a int) (b int)) int (quotient a b))
(define-c (store (b bytes) (i int) (n int)) void (bytevector-u8-set! b i n))
(define-c (fail) bool (error "*/ ??/" 'anything "at all"))

(define-c (count-down (n int)) int
  (max-depth deepest)
  (if (zero? n) 0 (+ 1 (count-down (- n 1)))))

(define deepest (* 2 5))

;; A cycle with two entries.
(define-c (is-even (n int)) bool (or (zero? n) (is-odd (- n 1))))
(define-c (is-odd (n int)) bool (and (not (zero? n)) (is-even (- n 1))))

(define-c (ackermann (m int) (n int)) int
  (max-depth 65536)
  (cond ((= m 0) (+ n 1))
        ((= n 0) (ackermann (- m 1) 1))
        (else (ackermann (- m 1) (ackermann m (- n 1))))))

;; Symbols, characters, and a local procedure that assigns to its owner's variable.
(define-c (count-words (text bytes)) int
  (define position 0)
  (define (next!)
    (set! position (+ position 1))
    (integer->char (bytevector-u8-ref text (- position 1))))
  (let scan ((state 'between) (words 0))
    (if (= position (bytevector-length text))
        words
        (case (next!)
          ((#\space #\newline #\' #\\) (scan 'between words))
          (else (scan 'within (if (eq? state 'between) (+ words 1) words)))))))

;; The product passes 64 bits, but the mask takes only its low ones.
(define-c (multiply-32 (a int) (b int)) int (bitwise-and (* a b) #xFFFFFFFF))

(define (fold f total items)
  (do ((i 0 (+ i 1)) (total total (f total (vector-ref items i))))
      ((= i (vector-length items)) total)))
(define squares (vector-map square #(1 2 3)))
(define-c (fold-both (items doubles)) double
  (+ (fold + 0 squares) (fold max 0.0 items) (fold (lambda (n x) (+ n 1)) 0 items) (fold + 0 #())))

(display "The translator must not run this.")
