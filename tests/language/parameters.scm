;;; R7RS 4.2.6: make-parameter and parameterize.
(import (scheme base) (scheme read) (scheme write) (tests check))

(define a (make-parameter 1))
(define b (make-parameter 2))
(define (both) (list (a) (b)))

(check (procedure? a) #t)
(check (both) '(1 2))
(check (apply a '()) 1)
(check (parameterize () 'empty) 'empty)
(check (parameterize ((a 10)) (both)) '(10 2))
(check (parameterize ((a #f)) (both)) '(#f 2))
(check (parameterize ((a 10)) (parameterize ((b 20)) (both))) '(10 20))
(check (parameterize ((a 10)) (list (parameterize ((a 100)) (a)) (a))) '(100 10))
(check (parameterize (((car (list a b)) 10)) (both)) '(10 2))
(check (parameterize ((a 10)) (define x (a)) (+ x 1)) 11)
(check (call-with-values (lambda () (parameterize ((a 10)) (values (a) (b)))) list) '(10 2))
(check (both) '(1 2))

;; The values are all found before any is bound, and a closure does not capture a binding.
(check (parameterize ((a (b)) (b (a))) (both)) '(2 1))
(check ((parameterize ((a 10)) (lambda () (a)))) 1)
(check (let down ((n 200))
         (if (= n 0) (a) (parameterize ((a (+ (a) 1))) (down (- n 1)))))
       201)

;;; Converters

(define conversions 0)
(define doubled
  (make-parameter 5 (lambda (x)
                      (set! conversions (+ conversions 1))
                      (if (number? x) (* x 2) (error "not a number:" x)))))

(check (list (doubled) conversions) '(10 1))
(check (parameterize ((doubled 4)) (doubled)) 8)
(check (list (doubled) conversions) '(10 2))
(check (parameterize ((doubled (doubled))) (doubled)) 20)
(check-error (parameterize ((a 10) (doubled 'x)) 'unreached) "not a number: x")
(check (list (a) (doubled)) '(1 10))

;; A converter runs outside the bindings that are being made.
(check (let ((plus-a (make-parameter 0 (lambda (x) (+ x (a))))))
         (parameterize ((a 10) (plus-a 5)) (plus-a)))
       6)

(check-error (parameterize ((5 1)) 'unreached) "parameter")
(check-error (parameterize ((car 1)) 'unreached) "parameter")

;;; Continuations

(check (begin (call/cc (lambda (k) (parameterize ((a 10)) (k 0)))) (a)) 1)
(check (guard (e (#t (list e (a)))) (parameterize ((a 10)) (raise (a)))) '(10 1))

;; Re-entering brings the bindings back without converting again, and hides those of the caller.
(check (let ((again #f) (seen '()))
         (set! conversions 0)
         (parameterize ((doubled 1))
           (call/cc (lambda (k) (set! again k)))
           (set! seen (cons (list (doubled) (a)) seen)))
         (set! seen (cons (doubled) seen))
         (if (< (length seen) 4)
             (parameterize ((a 10)) (again #f))
             (list (reverse seen) conversions)))
       '(((2 1) 10 (2 1) 10) 1))

;; The thunks of a dynamic-wind see the bindings of the dynamic-wind itself.
(check (let ((seen '()) (again #f))
         (define (look) (set! seen (cons (a) seen)))
         (call/cc (lambda (out)
                    (parameterize ((a 'wind))
                      (dynamic-wind look
                                    (lambda ()
                                      (parameterize ((a 'body))
                                        (call/cc (lambda (k) (set! again k)))
                                        (look)
                                        (out 0)))
                                    look))))
         (if (< (length seen) 6)
             (parameterize ((a 'jumper)) (again #f))
             (reverse seen)))
       '(wind body wind wind body wind))

;;; The current ports are parameters

(define (captured parameter thunk)
  (let ((port (open-output-string)))
    (parameterize ((parameter port)) (thunk))
    (get-output-string port)))

(check (captured current-output-port
                 (lambda () (display "a") (write "b") (write-char #\c) (newline)))
       "a\"b\"c\n")
(check (captured current-error-port (lambda () (write 'oops (current-error-port)))) "oops")
(check (captured current-output-port
                 (lambda ()
                   (display 1)
                   (guard (e (#t (display 3)))
                     (captured current-output-port (lambda () (display 2) (raise 'out))))))
       "13")
(check (parameterize ((current-input-port (open-input-string "(1 2)x rest")))
         (let* ((datum (read)) (char (read-char)) (line (read-line)))
           (list datum char line)))
       '((1 2) #\x " rest"))

(check-done)
