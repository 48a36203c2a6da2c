;;; A template, and after the first line end a text to read by it. What is read must be a date that
;;; can be written.
(define-library (fuzz date)
  (export try)
  (import (scheme base) (srfi 19) (only (srfi 130) string-split) (fuzz refusals))
  (begin
    (define known (make-date 123456789 59 7 23 29 2 2024 -12600))

    (define (read-by template text)
      (let ((date (unless-refused '("string->date:") (lambda () (string->date text template)))))
        (if (string? date) date (begin (date->string date "~4 ~j ~a ~V") "a date"))))

    (define (try input)
      (let* ((lines (string-split (string-append input "\n") "\n")) (template (car lines)))
        (string-append
         (read-by template (cadr lines))
         (unless-refused '("date->string:")
                         (lambda () (read-by template (date->string known template)))))))))
