;;; What only full history has: arguments, and the turns of loops.
; options: --history=full
(import (scheme base) (ringtail debug) (tests check))

(define-syntax top-frame
  (syntax-rules ()
    ((_ call) (car (guard (e (#t (condition-backtrace e))) call)))))

(define (calls frame)
  (map (lambda (step) (cons (frame-turn step) (cdr (assq 'call step))))
       (cons frame (frame-tail-calls frame))))

(define (many a b c d e f g h i . rest) (set! a 'changed) (set-car! rest a) (car b))
(check (frame-arguments (top-frame (apply many '(1 2.5 3 4 5 6 7 8 9 10 11))))
       '(1 2.5 3 4 5 6 7 8 9 10 11))

(define (finished n) (do ((i 0 (+ i 1))) ((= i n))) (car n))
(check (calls (top-frame (finished 100))) '((#f finished 100)))

(define (unfinished n) (do ((i 0 (+ i 1))) (#f) (when (= i n) (car i))) n)
(check (calls (top-frame (unfinished 2))) '((#f do 2) (2 do 1) (1 do 0) (#f unfinished 2)))

;; However long they run, nested loops keep their counts and the calls that led into them.
(define (grid size)
  (let rows ((y 0))
    (let columns ((x 0))
      (cond ((< x size) (columns (+ x 1)))
            ((< y size) (rows (+ y 1)))
            (else (car x))))))
(define (lead size) (grid size))
(check (list-tail (calls (top-frame (lead 50))) 16)
       '((35 columns 34) (#f rows 50) (50 columns 50) (#f grid 50) (#f lead 50)))

(check-done)
