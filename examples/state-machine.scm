;;; A state machine that splits a line of comma-separated values into fields.
;;;
;;; Each state is a procedure and each transition is a tail call. There is no state variable and no
;;; dispatch loop, and a line of any length is read in one frame.
(import (scheme base) (scheme write))

(define (split-fields line)
  (define port (open-input-string line))

  ;; `chars` is the field so far and `fields` those before it, both latest first.
  (define (end-field chars fields)
    (cons (list->string (reverse chars)) fields))

  (define (at-start fields)
    (cond ((eqv? (peek-char port) #\") (read-char port) (in-quotes '() fields))
          (else (in-plain '() fields))))

  (define (in-plain chars fields)
    (let ((char (read-char port)))
      (cond ((eof-object? char) (reverse (end-field chars fields)))
            ((char=? char #\,) (at-start (end-field chars fields)))
            (else (in-plain (cons char chars) fields)))))

  (define (in-quotes chars fields)
    (let ((char (read-char port)))
      (cond ((eof-object? char) (error "a quote is never closed in" line))
            ((char=? char #\") (after-quote chars fields))
            (else (in-quotes (cons char chars) fields)))))

  ;; Two quotes in a row stand for one.
  (define (after-quote chars fields)
    (if (eqv? (peek-char port) #\")
        (in-quotes (cons (read-char port) chars) fields)
        (in-plain chars fields)))

  (at-start '()))

(define (show-fields line)
  (guard (e ((error-object? e)
             (display (error-object-message e))
             (display " ")
             (write (car (error-object-irritants e)))))
    (write (split-fields line)))
  (newline))

(show-fields "lemur,Madagascar,2.2") ; out: ("lemur" "Madagascar" "2.2")
(show-fields "\"cat, ring-tailed\",,1") ; out: ("cat, ring-tailed" "" "1")
(show-fields "\"the \"\"miner's cat\"\"\"") ; out: ("the \"miner's cat\"")
(show-fields "possum,\"Austr") ; out: a quote is never closed in "possum,\"Austr"
