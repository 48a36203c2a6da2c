;;; Uses up memory in each way that there is, catches the condition, and carries on.
(import (scheme base) (scheme eval) (scheme write))

(define kept '())
(define (hoard make)
  (lambda ()
    (do ((n 0 (+ n 1))) (#f)
      (set! kept (cons (make n) kept)))))

(define (exhaust thunk)
  (guard (e ((error-object? e)
             (set! kept '())
             (unless (member (string-copy (error-object-message e) 0 13)
                             '("out of memory" "stack overflo" "make-list: ou" "make-vector: "
                               "machine code "))
               (raise e))))
    (thunk)))

(define text (make-string 5000 #\a))
(for-each
 exhaust
 (list (hoard list)
       (hoard (lambda (n) (make-vector 100000 n)))
       (hoard (lambda (n) (make-list 300000 n)))
       (hoard (lambda (n) (string->symbol (string-append text (number->string n)))))
       (hoard (lambda (n) (open-input-string text)))
       (hoard (lambda (n) (eval `(lambda () ,n) (environment '(scheme base)))))
       (lambda () (let down () (+ 1 (down))))
       (lambda () (let down () (+ (call/cc (lambda (k) (set! kept k) 1)) (down))))))

(when (= (length (make-list 300000 0)) 300000)
  (display "every hoard was refused, and the memory came back\n"))
