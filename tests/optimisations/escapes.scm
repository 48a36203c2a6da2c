;;; A continuation that only leaves its own frame is a jump. Any other is still a continuation.
(import (scheme base) (scheme write))

(define (first-even items)
  (call/cc
   (lambda (return)
     (for-each (lambda (x) (when (even? x) (return x))) items)
     #f)))
; fires: escapes terms first-even removes %capture

(define (two-values)
  (let-values (((a b) (call/cc (lambda (k) (+ 1 (k 1 2))))))
    (list a b)))

(define (through-a-winder)
  (let ((log '()))
    (call/cc
     (lambda (k)
       (dynamic-wind (lambda () (set! log (cons 'in log)))
                     (lambda () (k 0))
                     (lambda () (set! log (cons 'out log))))))
    log))

(define (through-a-handler)
  (with-exception-handler
   (lambda (raised) 'outer)
   (lambda ()
     (call/cc (lambda (k) (with-exception-handler (lambda (raised) 'inner) (lambda () (k 0)))))
     (raise-continuable 'again))))

(define (from-another-frame)
  (call/cc (lambda (k) (map (lambda (x) (if (> x 1) (k x) x)) '(1 2 3)))))

(define (from-within-another)
  (call/cc (lambda (outer) (+ 1 (call/cc (lambda (inner) (if (first-even '(2)) (outer 5) (inner 6))))))))

(write (map first-even '((1 4 6) (1 3))))
(newline) ; out: (4 #f)
(write (map (lambda (f) (f))
            (list two-values through-a-winder through-a-handler from-another-frame
                  from-within-another)))
(newline) ; out: ((1 2) (out in) outer 2 5)
