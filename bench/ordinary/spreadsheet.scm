;;; A spreadsheet: formulas are parsed from text, and a change recalculates what depends on it.
(import (scheme base) (scheme char) (scheme write))

(define rows 120)
(define columns 8)

(define-record-type cell (make-cell formula value dependents stale?) cell?
  (formula cell-formula set-cell-formula!)
  (value cell-value set-cell-value!)
  (dependents cell-dependents set-cell-dependents!)
  (stale? cell-stale? set-cell-stale!))

(define-record-type reference (make-reference row column) reference?
  (row reference-row)
  (column reference-column))

(define-record-type area (make-area from to) area?
  (from area-from)
  (to area-to))

(define-record-type operation (make-operation name left right) operation?
  (name operation-name)
  (left operation-left)
  (right operation-right))

(define-record-type application (make-application name arguments) application?
  (name application-name)
  (arguments application-arguments))

;;; Reading formulas

(define (span keep? characters)
  (let next ((rest characters) (kept '()))
    (if (and (pair? rest) (keep? (car rest)))
        (next (cdr rest) (cons (car rest) kept))
        (values (list->string (reverse kept)) rest))))

(define (tokens characters)
  (cond ((null? characters) '())
        ((char-whitespace? (car characters)) (tokens (cdr characters)))
        ((char-numeric? (car characters))
         (let-values (((digits rest) (span char-numeric? characters)))
           (cons (string->number digits) (tokens rest))))
        ((char-alphabetic? (car characters))
         (let*-values (((letters rest) (span char-alphabetic? characters))
                       ((digits rest) (span char-numeric? rest)))
           (cons (if (string=? digits "")
                     (string->symbol letters)
                     (make-reference (string->number digits)
                                     (- (char->integer (string-ref letters 0)) 65)))
                 (tokens rest))))
        (else (cons (car characters) (tokens (cdr characters))))))

(define (parse text)
  (define rest (tokens (string->list text)))
  (define (peek) (and (pair? rest) (car rest)))
  (define (take!)
    (let ((token (car rest)))
      (set! rest (cdr rest))
      token))
  (define (chain operators operand)
    (let more ((left (operand)))
      (if (memv (peek) operators)
          (let* ((name (take!)) (right (operand)))
            (more (make-operation name left right)))
          left)))
  (define (comparison) (chain '(#\< #\> #\=) sum))
  (define (sum) (chain '(#\+ #\-) product))
  (define (product) (chain '(#\* #\/ #\%) atom))
  (define (arguments)
    (let* ((first (comparison)) (separator (take!)))
      (if (eqv? separator #\,) (cons first (arguments)) (list first))))
  (define (atom)
    (let ((token (take!)))
      (cond ((symbol? token) (take!) (make-application token (arguments)))
            ((eqv? token #\() (car (arguments)))
            ((and (reference? token) (eqv? (peek) #\:)) (take!) (make-area token (take!)))
            (else token))))
  (comparison))

;;; The sheet

(define sheet
  (vector-map (lambda (_) (vector-map (lambda (_) (make-cell 0 0 '() #f)) (make-vector columns 0)))
              (make-vector rows 0)))

(define (cell-at row column) (vector-ref (vector-ref sheet row) column))

(define (cells-of formula)
  (cond ((reference? formula) (list (cell-at (reference-row formula) (reference-column formula))))
        ((area? formula)
         (let ((from (area-from formula)) (to (area-to formula)))
           (do ((row (reference-row from) (+ row 1))
                (found '() (do ((column (reference-column from) (+ column 1))
                                (found found (cons (cell-at row column) found)))
                               ((> column (reference-column to)) found))))
               ((> row (reference-row to)) found))))
        ((operation? formula)
         (append (cells-of (operation-left formula)) (cells-of (operation-right formula))))
        ((application? formula) (apply append (map cells-of (application-arguments formula))))
        (else '())))

(define (without item items)
  (cond ((null? items) '())
        ((eq? item (car items)) (without item (cdr items)))
        (else (cons (car items) (without item (cdr items))))))

(define (mark-stale! cell)
  (unless (cell-stale? cell)
    (set-cell-stale! cell #t)
    (for-each mark-stale! (cell-dependents cell))))

(define (enter! row column text)
  (let ((cell (cell-at row column)) (formula (parse text)))
    (for-each (lambda (old) (set-cell-dependents! old (without cell (cell-dependents old))))
              (cells-of (cell-formula cell)))
    (for-each (lambda (new)
                (unless (memq cell (cell-dependents new))
                  (set-cell-dependents! new (cons cell (cell-dependents new)))))
              (cells-of formula))
    (set-cell-formula! cell formula)
    (mark-stale! cell)))

;;; Evaluating

(define (fold-left combine result items)
  (if (null? items)
      result
      (fold-left combine (combine result (car items)) (cdr items))))

(define (current-value cell)
  (when (cell-stale? cell)
    (set-cell-value! cell (evaluate (cell-formula cell)))
    (set-cell-stale! cell #f))
  (cell-value cell))

(define (numbers-in arguments)
  (apply append
         (map (lambda (argument)
                (if (area? argument)
                    (map current-value (cells-of argument))
                    (list (evaluate argument))))
              arguments)))

(define (operate name a b)
  (case name
    ((#\+) (+ a b))
    ((#\-) (- a b))
    ((#\*) (* a b))
    ((#\/) (if (zero? b) 0 (quotient a b)))
    ((#\%) (if (zero? b) 0 (modulo a b)))
    ((#\<) (if (< a b) 1 0))
    ((#\>) (if (> a b) 1 0))
    (else (if (= a b) 1 0))))

(define (call name arguments)
  (if (eq? name 'IF)
      (evaluate (list-ref arguments (if (zero? (evaluate (car arguments))) 2 1)))
      (let ((numbers (numbers-in arguments)))
        (case name
          ((SUM) (fold-left + 0 numbers))
          ((MAX) (fold-left max (car numbers) (cdr numbers)))
          ((MIN) (fold-left min (car numbers) (cdr numbers)))
          ((MEAN) (quotient (fold-left + 0 numbers) (length numbers)))
          (else (error "unknown function" name))))))

(define (evaluate formula)
  (cond ((number? formula) formula)
        ((reference? formula)
         (current-value (cell-at (reference-row formula) (reference-column formula))))
        ((operation? formula)
         (operate (operation-name formula)
                  (evaluate (operation-left formula))
                  (evaluate (operation-right formula))))
        (else (call (application-name formula) (application-arguments formula)))))

;;; A ledger, which is edited over and over

(define seed 7)
(define (random limit)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed limit))

(define (fill template row)
  (apply string-append
         (map (lambda (part) (if (number? part) (number->string (max 0 (+ row part))) part))
              template)))

(define templates
  '(("A" 0 " * 3 + B" -1 " % 97")
    ("IF(B" 0 " > 900, B" 0 " - A" 0 ", C" -1 " % 1000 + 1)")
    ("SUM(A" -4 ":C" 0 ") % 10007")
    ("MAX(B" -2 ":D" 0 ", 50) - MIN(A" -9 ":A" 0 ")")
    ("(E" 0 " + F" -1 ") / 2")
    ("MEAN(D" -6 ":F" 0 ") + (A" 0 " = A" -1 ")")
    ("(H" -1 " * 31 + G" 0 ") % 1000003")))

(do ((row 1 (+ row 1))) ((= row rows))
  (enter! row 0 (number->string (random 500)))
  (do ((rest templates (cdr rest)) (column 1 (+ column 1))) ((null? rest))
    (enter! row column (fill (car rest) row))))

(do ((edit 0 (+ edit 1))
     (sum 0 (modulo (+ (* sum 7) (current-value (cell-at (- rows 1) (- columns 1)))) 1000003)))
    ((= edit 6000) (write sum) (newline))
  (let* ((row (+ 1 (random (- rows 1)))) (column (random columns)))
    (enter! row column
            (if (= column 0)
                (number->string (random 500))
                (fill (list-ref templates (- column 1)) row)))))
