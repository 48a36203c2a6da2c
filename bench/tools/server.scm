;;; Prints how long the language server takes over a project of 20,000 lines in 101 libraries, which
;;; it writes in the current folder. It needs -I tests/editors.
;;;
;;;   server.scm RINGTAIL
(import (scheme base) (scheme time) (only (srfi 1) list-tabulate) (only (srfi 13) string-join)
        (srfi 48) (srfi 132) (lib client))

(define (procedures library n)
  (format "
    ;; Weighs the items that fit.
    (define-record-type item~a (make-item~a size tag) item~a? (size size~a) (tag tag~a))
    (define (weigh~a-~a items limit)
      (let loop ((rest items) (sum 0) (kept '()))
        (cond ((null? rest) (values sum (reverse kept)))
              ((and (item~a? (car rest)) (< (size~a (car rest)) limit))
               (loop (cdr rest) (+ sum (size~a (car rest))) (cons (tag~a (car rest)) kept)))
              (else
               (let-values (((a b) (split (car rest))))
                 (when (string? b)
                   (guard (e ((symbol? e) e))
                     (write-string (string-append \"odd: \" b))))
                 (case a
                   ((0 1) (loop (cons (make-item~a a `(small ,b)) (cdr rest)) sum kept))
                   (else (loop (cdr rest) sum (map (lambda (k) (twice k)) kept)))))))))
"
          n n n n n library n n n n n n))

(define (library-text i)
  (format "(define-library (part~a)
  (import (scheme base)~a)
  (export ~a)
  (begin
    (define-syntax twice (syntax-rules () ((_ x) (let ((y x)) (list y y)))))
    (define (split x) ~a)
~a))\n"
          i
          (if (= i 0) "" (format " (part~a)" (- i 1)))
          (string-join (list-tabulate 12 (lambda (n) (format "weigh~a-~a" i n))))
          (if (= i 0) "(values 0 x)" (format "(weigh~a-0 x 9)" (- i 1)))
          (apply string-append (list-tabulate 12 (lambda (n) (procedures i n))))))

(define (milliseconds thunk)
  (let ((start (current-jiffy)))
    (thunk)
    (round (/ (* 1000 (- (current-jiffy) start)) (jiffies-per-second)))))

(define (time-edits file old new)
  (let ((times (let next ((left 20) (old old) (new new) (times '()))
                 (if (= left 0)
                     (list-sort < times)
                     (next (- left 1) new old
                           (cons (milliseconds (lambda () (change! file old new) (diagnostics file)))
                                 times))))))
    (format #t "after an edit of ~a: median ~a ms, worst ~a ms~%" file (list-ref times 10)
            (list-ref times 19))))

(do ((i 0 (+ i 1))) ((= i 101))
  (save! (format "part~a.sld" i) (library-text i)))
(save! "main.scm" "(import (scheme base) (part100))\n(weigh100-0 (list 1) 2)\n")

(format #t "from the start to the first diagnostics: ~a ms~%"
        (milliseconds (lambda ()
                        (start!)
                        (open! "main.scm")
                        (unless (null? (diagnostics "main.scm"))
                          (error "the project has mistakes")))))
(time-edits "main.scm" "(list 1)" "(lsit 1)")
(for-each (lambda (file)
            (open! file)
            (diagnostics file)
            (time-edits file "(list y y)" "(lsit y y)"))
          '("part100.sld" "part0.sld"))
(stop!)
