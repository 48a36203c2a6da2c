;;; Promises.

(import (scheme base) (scheme lazy) (tests check))

(check (force (delay (+ 1 2))) 3)
(check (force (delay-force (delay 4))) 4)
(check (force 5) 5)
(check (force (delay-force 6)) 6)
(check (map promise? (list (delay 1) (delay-force (delay 1)) (make-promise 1) 1 (lambda () 1)))
       '(#t #t #t #f #f))
(check (force (make-promise '(a))) '(a))
(check (let ((p (delay 1))) (eq? (make-promise p) p)) #t)

;; Only delay-force looks inside a promise that its expression gives.
(check (let ((p (delay 1))) (eq? (force (delay p)) p)) #t)

;;; An expression runs when it is first needed, and only then

(define runs 0)
(define (counted x)
  (set! runs (+ runs 1))
  x)

(define inner (delay (counted 'value)))
(define middle (delay-force inner))
(define outer (delay-force middle))
(check runs 0)
(check (force outer) 'value)
(check (map force (list inner middle outer (delay-force inner))) '(value value value value))
(check runs 1)

(define setting (make-parameter 'outside))
(check (let* ((p (delay (setting)))
              (first (parameterize ((setting 'inside)) (force p))))
         (list first (force p)))
       '(inside inside))

;; A promise that raised can be forced again, by itself or through any promise chained to it.
(define ready? #f)
(define fragile (delay (if ready? (counted 'at-last) (error "not yet"))))
(define one-way (delay-force fragile))
(define another-way (delay-force fragile))
(check-error (force one-way) "not yet")
(check-error (force another-way) "not yet")
(set! ready? #t)
(check (map force (list fragile one-way another-way)) '(at-last at-last at-last))
(check runs 2)

;;; The first value to be finished stands

(define (self-forcing wrap)
  (letrec ((first? #t)
           (p (wrap (lambda ()
                      (cond (first? (set! first? #f) (force p) 'outer)
                            (else 'inner))))))
    (list (force p) (force p))))
(check (self-forcing (lambda (thunk) (delay (thunk)))) '(inner inner))
(check (self-forcing (lambda (thunk) (delay-force (make-promise (thunk))))) '(inner inner))

(check (letrec ((first? #t)
                (p (delay (cond (first? (set! first? #f) (force q) 'outer)
                                (else 'inner))))
                (q (delay-force p)))
         (list (force p) (force q)))
       '(inner inner))

(check (letrec ((tries 0)
                (p (delay-force (begin (set! tries (+ tries 1))
                                       (if (< tries 3) p (delay tries))))))
         (force p))
       3)

(check (let ((resume #f) (seen '()))
         (let* ((p (delay (call/cc (lambda (k) (set! resume k) 'first))))
                (result (force p)))
           (set! seen (cons result seen))
           (if (null? (cdr seen)) (resume 'second) seen)))
       '(first first))

;;; Long chains

(define (from n)
  (delay (cons n (from (+ n 1)))))

(define (stream-drop stream count)
  (delay-force (if (= count 0) stream (stream-drop (cdr (force stream)) (- count 1)))))

(check (car (force (stream-drop (from 0) 100000))) 100000)

(check-done)
