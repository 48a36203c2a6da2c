;;; An interpreter in continuation-passing style.
;;;
;;; `evaluate` never returns a value: it passes the value to `k`, the rest of the computation. Every
;;; step is a tail call, so the interpreter uses no stack, the language that it runs has proper tail
;;; calls of its own, and first-class continuations take one clause.
(import (scheme base) (scheme cxr) (scheme write))

(define (evaluate form env k)
  (cond ((symbol? form) (k (look-up form env)))
        ((not (pair? form)) (k form))
        (else
         (case (car form)
           ((if)
            (evaluate (cadr form) env
                      (lambda (test) (evaluate (if test (caddr form) (cadddr form)) env k))))
           ;; (function name (parameter ...) body), where the body may call the name
           ((function)
            (k (make-function (cadr form) (caddr form) (cadddr form) env)))
           ;; (capture name body), where calling the name returns from the whole form
           ((capture)
            (let ((escape (lambda (arguments abandoned) (k (car arguments)))))
              (evaluate (caddr form) (cons (cons (cadr form) escape) env) k)))
           (else
            (evaluate-each form env (lambda (results) ((car results) (cdr results) k))))))))

(define (evaluate-each forms env k)
  (if (null? forms)
      (k '())
      (evaluate (car forms) env
                (lambda (first)
                  (evaluate-each (cdr forms) env (lambda (rest) (k (cons first rest))))))))

(define (look-up name env)
  (cond ((assq name env) => cdr)
        (else (error "unbound name:" name))))

(define (make-function name parameters body env)
  (define (self arguments k)
    (evaluate body (cons (cons name self) (append (map cons parameters arguments) env)) k))
  self)

(define primitives
  (map (lambda (name procedure)
         (cons name (lambda (arguments k) (k (apply procedure arguments)))))
       '(+ - * =)
       (list + - * =)))

(define (run form)
  (evaluate form primitives (lambda (value) (write value) (newline))))

(run '(* (+ 1 2) 14)) ; out: 42
(run '((function factorial (n) (if (= n 0) 1 (* n (factorial (- n 1))))) 10)) ; out: 3628800
(run '((function sum (n total) (if (= n 0) total (sum (- n 1) (+ total n)))) 200 0)) ; out: 20100
(run '(+ 1 (capture return (* 1000 (return 5))))) ; out: 6
