;;; Once the site codes have run out, a backtrace says less, and still nothing false.
; heavy
(import (scheme base) (scheme eval) (scheme repl) (scheme write) (ringtail debug)
        (tests check) (tests histories))

(define (backtrace-of expression)
  (guard (e (#t (condition-backtrace e)))
    (list (eval expression (interaction-environment)))))

(load-text "(define (last x) (car x)) (define (early x) (last x)) (define (late x) (last x))
            (define (run first) (list (first 0)))")
(define (top-frame name)
  (let ((frame (car (backtrace-of `(run ,name)))))
    (list (map frame-procedure (frame-tail-calls frame)) (frame-truncated? frame))))
(check (top-frame 'early) '((early) #f))

;; Running a procedure compiles all its tail calls, and each takes one of the 65,534 codes.
(let ((text (open-output-string)))
  (do ((i 0 (+ i 1))) ((= i 660))
    (display "((lambda (f) (f values)) (lambda (g) (cond" text)
    (do ((k 0 (+ k 1))) ((= k 100)) (display " ((g #f) (g))" text))
    (display ")))\n" text))
  (load-text (get-output-string text)))

(check (top-frame 'early) '((early) #f))
(check (top-frame 'late) '(() #t))
(check (faulty-seeds 'exhausted 100) '())
(check-done)
