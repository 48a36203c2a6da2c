;;; Writes drafts and programs for tests/differential/run. Each command prints to standard output.
;;;
;;;   generate FIRST COUNT         the drafts for those seeds, one a line
;;;   reduce FIRST COUNT < DRAFT   those of the draft's reductions, counting from 0, one a line
;;;   finish < DRAFTS              one program that runs them all, and prints a line for each

(import (scheme base) (scheme process-context) (scheme read) (scheme write)
        (differential draft) (differential generator))

(define (write-line datum)
  (write-simple datum)
  (newline))

(define (for-range first count visit)
  (do ((i first (+ i 1))) ((>= i (+ first count)))
    (visit i)))

(define (write-drafts first count)
  (for-range first count (lambda (seed) (write-line (generate seed)))))

(define (write-reductions first count)
  (let ((all (list->vector (reductions (read)))))
    (for-range first
               (min count (- (vector-length all) first))
               (lambda (i) (write-line ((vector-ref all i)))))))

(define imports
  '(import (scheme base) (scheme case-lambda) (scheme char) (scheme cxr) (scheme inexact)
           (scheme lazy) (only (srfi 1) cons*) (srfi 4) (srfi 151) (srfi 248)
           (ringtail control) (differential support)))

;; Each draft becomes a library, so that its globals are its own.
(define (write-program)
  (let loop ((number 1) (libraries '()))
    (let ((draft (read)))
      (if (eof-object? draft)
          (write-line `(import ,@(reverse libraries)))
          (let ((name `(program ,number)))
            (for-each display `("(define-library " ,name "\n" ,imports "\n(begin\n"))
            (for-each write-line `((begin-program ,number) ,@(finish draft) (end-program)))
            (display "))\n")
            (loop (+ number 1) (cons name libraries)))))))

(let ((arguments (cdr (command-line))))
  (apply (case (string->symbol (car arguments))
           ((generate) write-drafts)
           ((reduce) write-reductions)
           ((finish) write-program)
           (else (error "unknown command:" (car arguments))))
         (map string->number (cdr arguments))))
