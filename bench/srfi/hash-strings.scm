;;; Hash tables with string keys: counting words, in a small vocabulary and in a large one.
(import (scheme base) (scheme write) (srfi 69))

(define (vocabulary size)
  (let ((words (make-vector size)))
    (do ((i 0 (+ i 1))) ((= i size) words)
      (vector-set! words i (string-append (make-string (modulo i 9) #\w) (number->string i))))))

(define (count-words size count)
  (let ((table (make-hash-table string=?))
        (words (vocabulary size)))
    (do ((i 0 (+ i 1)) (seed 1 (modulo (* seed 48271) 2147483647))) ((= i count))
      (hash-table-update!/default table (string-copy (vector-ref words (modulo seed size)))
                                  (lambda (n) (+ n 1))
                                  0))
    (list (hash-table-size table) (hash-table-fold table (lambda (word n most) (max n most)) 0))))

(write (list (count-words 2000 3000000) (count-words 200000 1000000)))
(newline)
