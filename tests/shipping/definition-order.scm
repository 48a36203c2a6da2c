;;; Code that is compiled ahead still checks the globals that may be unbound when it runs.
(import (scheme base) (scheme write))

(define (try thunk)
  (write (guard (e (#t (error-object-irritants e))) (thunk)))
  (newline))

(define (read-table) (vector-ref table 0))
(define (call-helper) (helper))
(try read-table) ; out: (table)
(try call-helper) ; out: (helper)
(define table (vector 'first))
(define (helper) 'helped)
(try read-table) ; out: first
(try call-helper) ; out: helped

(define-values (low high) (begin (try (lambda () high)) (values 1 2))) ; out: (high)
(try (lambda () (+ low high))) ; out: 3
