;; In a file without an import, eval sees and changes the file's own variables.
(define n 1)
(define (show) (write n) (newline))
(show) ; out: 1
(eval '(set! n (+ n 1)) (interaction-environment))
(show) ; out: 2
