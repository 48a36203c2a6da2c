;;; Repeats in Scheme each call in the transcript that harness.c wrote, on standard input.
;;;
;;; A plain run takes the calls that returned, which must report the same numbers and leave the same
;;; arrays. A run under -D watch takes those that trapped, which must fail in Scheme too.

(define-library (compare)
  (export note-report compare-with-transcript)
  (import (scheme base) (scheme inexact) (scheme process-context) (scheme read) (scheme write))
  (begin
    (define reports '())
    (define (note-report number) (set! reports (cons number reports)))

    (define watching? (and (memq 'watch (features)) #t))

    ;; C and Scheme need not agree on the sign of a NaN.
    (define (same? a b)
      (cond ((pair? a) (and (pair? b) (same? (car a) (car b)) (same? (cdr a) (cdr b))))
            ((vector? a) (same? (vector->list a) (vector->list b)))
            (else (or (equal? a b) (and (number? a) (nan? a) (nan? b))))))

    (define (one-begins-the-other? a b)
      (or (null? a) (null? b)
          (and (same? (car a) (car b)) (one-begins-the-other? (cdr a) (cdr b)))))

    ;; `after` is the arrays, or the kind of trap.
    (define (agrees? run-case arguments reported after)
      (set! reports '())
      (let* ((arrays (list (bytevector 0 1 128 255) (vector 3 -1 0 2)
                           (vector 0.5 -2.0 0.0 7.0) (vector 1.0 1.0 1.0 1.0)))
             (failed? (guard (condition (#t #t))
                        (apply run-case (append arguments arrays))
                        #f)))
        (if watching?
            (and failed? (one-begins-the-other? reported (reverse reports)))
            (and (not failed?) (same? reported (reverse reports)) (same? after arrays)))))

    (define (compare-with-transcript run-case)
      (let next ((count 0))
        (let ((call (read)))
          (cond ((eof-object? call) (display count) (newline))
                ((not (eq? watching? (integer? (list-ref call 2)))) (next count))
                ((apply agrees? run-case call) (next (+ count 1)))
                (else
                 (write `(the C gave ,call but Scheme reported ,(reverse reports))
                        (current-error-port))
                 (newline (current-error-port))
                 (exit 1))))))))
