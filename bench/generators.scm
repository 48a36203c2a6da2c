;;; Generators made with call/cc: the leaves of a tree flow through a pipeline.
(import (scheme base) (scheme write))

(define (make-generator produce)
  (define return #f)
  (define (yield value)
    (call/cc (lambda (k) (set! resume k) (return value))))
  (define (resume ignored)
    (produce yield)
    (return (eof-object)))
  (lambda ()
    (call/cc (lambda (k) (set! return k) (resume #f)))))

(define (drain generator use)
  (let ((value (generator)))
    (unless (eof-object? value)
      (use value)
      (drain generator use))))

(define (tree low high)
  (if (= (+ low 1) high)
      low
      (let ((split (+ low 1 (quotient (- high low 1) 3))))
        (cons (tree low split) (tree split high)))))

(define (leaves tree)
  (make-generator (lambda (yield)
                    (let walk ((tree tree))
                      (cond ((pair? tree) (walk (car tree)) (walk (cdr tree)))
                            (else (yield tree)))))))

(define (keeping good? source)
  (make-generator (lambda (yield)
                    (drain source (lambda (value) (when (good? value) (yield value)))))))

(define (running-sums source)
  (make-generator (lambda (yield)
                    (let ((sum 0))
                      (drain source (lambda (value) (set! sum (+ sum value)) (yield sum)))))))

(define numbers (tree 0 50000))
(define checksum 0)
(do ((round 0 (+ round 1))) ((= round 60))
  (drain (running-sums (keeping odd? (leaves numbers)))
         (lambda (sum) (set! checksum (modulo (+ (* checksum 31) sum) 1000000007)))))
(write checksum)
(newline)
