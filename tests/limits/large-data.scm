;;; Large data. The sizes are such that quadratic work would not end before the test's timeout.
(import (scheme base) (scheme read) (scheme write) (tests check))

(define (tabulate count make)
  (do ((i (- count 1) (- i 1)) (all '() (cons (make i) all))) ((< i 0) all)))
(define (nest wrap depth)
  (do ((i 0 (+ i 1)) (datum 0 (wrap datum))) ((= i depth) datum)))

(define (survives? print datum)
  (let ((port (open-output-string)))
    (print datum port)
    (equal? datum (read (open-input-string (get-output-string port))))))

(define million (tabulate 1000000 values))
(check (survives? write million) #t)
(check (equal? million (append (tabulate 999999 values) '(other))) #f)
(check (survives? write (nest list 100000)) #t)
(check (survives? write-shared (nest (lambda (inner) (vector inner "s")) 100000)) #t)
(check (survives? write-simple (nest (lambda (inner) (cons inner 1)) 100000)) #t)
(check (let ((shared (tabulate 100000 list))) (survives? write-shared (append shared shared))) #t)

(check (apply + (tabulate 100000 values)) 4999950000)
(check (apply < (tabulate 100000 values)) #t)
(check (string-length (apply string-append (make-list 100000 "ten letters"))) 1100000)
(check (length (apply append (make-list 100000 '(1 2 3)))) 300000)
(check (apply map + (make-list 100000 '(1 2))) '(100000 200000))

(define (symbol-for n) (string->symbol (number->string n)))
(define symbols (map symbol-for million))
(check (equal? symbols (map symbol-for million)) #t)

(check-done)
