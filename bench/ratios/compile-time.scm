;;; Prints how many times longer it takes to expand, compile and run code of ten times the size.
(import (scheme base) (scheme eval) (scheme time) (scheme write) (only (srfi 1) list-tabulate))

(define (name i) (string->symbol (string-append "x" (number->string i))))

(define (many-procedures size)
  `(let ()
     (define (,(name 0) n) n)
     ,@(list-tabulate size
                      (lambda (i)
                        `(define (,(name (+ i 1)) n)
                           (let loop ((k 0) (items '()))
                             (if (< k 3)
                                 (loop (+ k 1) (cons (* k ,i) items))
                                 (+ (apply + items) (,(name i) n)))))))
     ,(name size)))

(define (long-body size)
  `(lambda (n)
     (let ((cells (make-vector 8 n)))
       ,@(list-tabulate size
                        (lambda (i)
                          `(when (odd? (+ n (vector-ref cells ,(modulo i 8))))
                             (vector-set! cells ,(modulo (* i 3) 8) (+ n ,i)))))
       cells)))

(define (long-let* size)
  `(lambda (x0)
     (let* ,(list-tabulate size (lambda (i) `(,(name (+ i 1)) (+ (quotient ,(name i) 2) ,i))))
       ,(name size))))

(define (long-cond size)
  `(lambda (n) (cond ,@(list-tabulate size (lambda (i) `((< (* n n) ,(- i)) (list n ,i)))))))

(define (best-jiffies form)
  (apply min (list-tabulate 5 (lambda (_)
                                (let ((start (current-jiffy)))
                                  ((eval form (environment '(scheme base))) 7)
                                  (- (current-jiffy) start))))))

(define (compare title make-form size)
  (let ((ratio (/ (best-jiffies (make-form (* 10 size))) (best-jiffies (make-form size)))))
    (for-each display (list title ", " size " to " (* 10 size) ": " (/ (round (* 10 ratio)) 10.) "\n"))))

(compare "procedures" many-procedures 500)
(compare "statements of one body" long-body 500)
(compare "bindings of one let*" long-let* 200)
(compare "clauses of one cond" long-cond 500)
