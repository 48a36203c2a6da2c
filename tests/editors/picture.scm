;;; Draws docs/hints.svg from the language server's own answers, and prints it.
(import (scheme base) (scheme write) (only (srfi 1) filter) (only (srfi 130) string-split)
        (srfi 48) (lib client))

(define text "(define (total rows sum)
  (if (null? rows)
      sum
      (total (cdr rows) (+ sum (price (car rows))))))

(define (prices rows)
  (if (null? rows)
      '()
      (cons (price (car rows)) (prices (cdr rows)))))

(define (depth tree)
  (if (pair? tree) (+ 1 (depth (car tree))) 0))

(define (price row) (cdr row))

(define (submit rows) (total rows 0))")

(define column-width 8.4)
(define row-height 22)
(define colours '(("loop" . "#bfe6bf") ("tail" . "#b5def5") ("modulo cons" . "#dccdf3")
                  ("grows" . "#f8d5a6")))

(start!)
(open! "orders.scm" text)
(define hints (vector->list (ask "inlayHint" "orders.scm")))
(define lenses (vector->list (ask "codeLens" "orders.scm")))
(stop!)

(define (on-line line items . steps)
  (filter (lambda (item) (= line (apply path item steps))) items))

(define row 0)
(define (left column) (+ 16 (* column column-width)))

(define (draw-text words column colour)
  (format #t "<text x=\"~0,1F\" y=\"~a\" textLength=\"~0,1F\" fill=\"~a\" \
              xml:space=\"preserve\">~a</text>~%"
          (left column) (* row row-height) (* column-width (string-length words)) colour words))

(define (draw-line line number)
  (for-each (lambda (lens)
              (set! row (+ row 1))
              (draw-text (path lens 'command 'title) 0 "#777"))
            (on-line number lenses 'range 'start 'line))
  (set! row (+ row 1))
  (let next ((hints (on-line number hints 'position 'line)) (from 0) (column 0))
    (let* ((to (if (null? hints) (string-length line) (path (car hints) 'position 'character)))
           (end (+ column (- to from))))
      (draw-text (substring line from to) column "#111")
      (unless (null? hints)
        (let ((label (path (car hints) 'label)))
          (format #t "<rect x=\"~0,1F\" y=\"~a\" width=\"~0,1F\" height=\"19\" rx=\"4\" fill=\"~a\"/>"
                  (left end) (- (* row row-height) 14) (* column-width (+ (string-length label) 1))
                  (cdr (assoc label colours)))
          (draw-text label (+ end 0.5) "#333")
          (next (cdr hints) to (+ end (string-length label) 1.5)))))))

(let* ((lines (string-split text "\n"))
       (height (* row-height (+ (length lines) (length lenses) 1))))
  (format #t "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"740\" height=\"~a\" \
              font-family=\"monospace\" font-size=\"14\">~%" height)
  (display "<rect width=\"100%\" height=\"100%\" fill=\"#fafafa\"/>\n")
  (do ((rest lines (cdr rest)) (number 0 (+ number 1))) ((null? rest))
    (draw-line (car rest) number))
  (display "</svg>\n"))
