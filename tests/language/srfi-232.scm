(import (scheme base) (srfi 232) (tests check))

(define-curried (three a b c) (list a b c))
(define-curried (some a b . more) (list a b more))
(define-curried (wide a b c d e f g h i j) (list a b c d e f g h i j))
(define-curried (scale factor) (lambda items (map (lambda (x) (* factor x)) items)))

;; Each case runs with the callee known, and again with it hidden from the compiler.
(define (hide x) (car (reverse (list 0 x))))
(define-syntax check-both
  (syntax-rules ()
    ((_ (name procedure) (expression expected) ...)
     (begin (let ((name procedure)) (check expression expected) ...)
            (let ((name (hide procedure))) (check expression expected) ...)))))

(check-both (f three)
  ((f 1 2 3) '(1 2 3))
  (((f 1) 2 3) '(1 2 3))
  (((f 1 2) 3) '(1 2 3))
  ((((f 1) 2) 3) '(1 2 3))
  (((((((f) 1)) 2)) 3) '(1 2 3))
  ((eq? (f) f) #t)
  ((map (f 1 2) '(3 4)) '((1 2 3) (1 2 4)))
  ((apply (apply f '(1)) '(2 3)) '(1 2 3))
  ((let ((g (hide (f 1)))) (list ((g 2) 3) ((g 4) 5))) '((1 2 3) (1 4 5))))

(check-both (f some)
  ((f 1 2) '(1 2 ()))
  ((f 1 2 3 4) '(1 2 (3 4)))
  (((f 1) 2) '(1 2 ()))
  (((hide (f 1)) 2 3 4) '(1 2 (3 4))))

(check-both (f wide)
  (((hide ((hide (f 1)) 2 3 4 5 6 7 8)) 9 10) '(1 2 3 4 5 6 7 8 9 10))
  (((f 1 2 3 4 5 6 7 8 9) 10) '(1 2 3 4 5 6 7 8 9 10)))

;; Surplus arguments go to the result.
(check-both (f scale)
  ((f 2 1) '(2))
  ((f 2 1 2) '(2 4))
  ((f 2 1 2 3 4) '(2 4 6 8))
  (((f 2) 1 2) '(2 4)))
(check ((hide ((curried (a b) (curried (c d) (list a b c d))) 1)) 2 3 4) '(1 2 3 4))
(check-error (three 1 2 3 4) "procedure")

(check (curried () 1 2) 2)
(check ((curried all all) 1 2) '(1 2))
(check ((curried (a) (define b 2) (* a b)) 4) 8)
(check ((curried (self argument) (list self argument)) 1 2) '(1 2))

;; A partial application keeps values, so each call has variables of its own.
(let ((count (hide ((curried (n step) (set! n (+ n step)) n) 10))))
  (check (list (count 1) (count 1)) '(11 11)))

;; It keeps its procedure too, whatever becomes of the name.
(define-curried (changing a b) (+ a b))
(define kept (changing 1))
(set! changing list)
(check (kept 2) 3)

;; A chain of calls of an ordinary procedure keeps its order.
(let* ((log '())
       (note (lambda (x) (set! log (cons x log)) x))
       (f (hide (lambda (a) (note 'f) (lambda (b) (note 'g) (list a b))))))
  (check ((f (note 1)) (note 2)) '(1 2))
  (check (reverse log) '(1 f 2 g)))

(check-done)
