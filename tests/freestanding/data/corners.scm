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

;;; C's own types. From here on the script finds a line by its function's name.

(declare-c (set-pin (pin uint8) (level int16)) uint32 (+ pin level))
(define-c (drive (pin int) (level int)) int (- (set-pin pin level)))
(define-c (narrow (a uint32) (b int8)) uint16 (+ a b))
(define-c (native (a c-long) (b c-unsigned)) c-int (- a b))
(define-c (to-unsigned (a int)) uint64 a)
(define-c (to-signed (a uint64)) int64 (+ a 0))

;; An operand that has to wait for a call still wraps.
(define-c (wrap-and-wait (a int)) uint64 (wrap-uint64 (+ (* a a) (set-pin 0 1))))

;; Each level of a recursion has an array of its own, and each turn of a loop a fresh one.
(define (nest n above)
  (max-depth 4)
  (let ((mine (make-vector 2 n)))
    (vector-set! above 1 (* 10 n))
    (if (zero? n) 0 (+ (nest (- n 1) mine) (vector-ref mine 0) (vector-ref mine 1)))))
(define-c (nested (n int)) int (nest n (make-vector 1000 0)))
(define-c (fresh (n int)) double
  (do ((i 0 (+ i 1))
       (total 0.0 (let ((cells (if (odd? i) (make-vector 1 0.5) (make-vector 2 2.0))))
                    (vector-set! cells 0 (+ (vector-ref cells 0) 1))
                    (+ total (vector-ref cells 0)))))
      ((= i n) total)))
