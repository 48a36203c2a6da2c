;;; Prints how far the profiler's shares are from the clock's, and what profiling costs.
;;;
;;;   profiler.scm RINGTAIL PROGRAM...      (in the folder that has bench/)
(import (scheme base) (scheme inexact) (scheme process-context) (scheme read) (scheme time)
        (only (srfi 1) filter last list-tabulate lset-intersection) (only (srfi 130) string-split)
        (srfi 48) (ringtail process))

(define ringtail (cadr (command-line)))
(define (sum numbers) (apply + numbers))

(let* ((lines (string-split (process-output (list ringtail "profile" "--format=folded"
                                                  "bench/tools/split.scm"))
                            "\n" 'suffix))
       (clocked (read (open-input-string (car lines))))
       (stacks (map (lambda (line) (string-split line " ")) (cdr lines)))
       (sampled (map (lambda (kind)
                       (sum (map (lambda (stack) (string->number (last stack)))
                                 (filter (lambda (stack)
                                           (pair? (lset-intersection string=? (car kind)
                                                                     (string-split (car stack) ";"))))
                                         stacks))))
                     clocked)))
  (for-each (lambda (kind weight)
              (format #t "~12F ~5,1F% by the clock, ~5,1F% in the profile~%" (caar kind)
                      (/ (cdr kind) (sum (map cdr clocked)) 0.01) (/ weight (sum sampled) 0.01)))
            clocked sampled))

(define (jiffies-for . arguments)
  (let ((start (current-jiffy)))
    (process-output (cons ringtail arguments))
    (- (current-jiffy) start)))

;; The two take turns, and the best of each counts.
(define (cost program)
  (let* ((pairs (list-tabulate 9 (lambda (_)
                                   (cons (jiffies-for "profile" program) (jiffies-for program)))))
         (ratio (/ (apply min (map car pairs)) (apply min (map cdr pairs)) 1.0)))
    (format #t "~32F ~5,3F~%" program ratio)
    ratio))

(let ((ratios (map cost (cddr (command-line)))))
  (format #t "~32F ~5,3F~%" "geometric mean" (exp (/ (sum (map log ratios)) (length ratios)))))
