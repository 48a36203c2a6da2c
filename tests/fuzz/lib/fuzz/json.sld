;;; What is read must be written, and read again as the same.
(define-library (fuzz json)
  (export try)
  (import (scheme base) (srfi 180))
  (begin
    (define (written datum)
      (let ((port (open-output-string)))
        (json-write datum port)
        (get-output-string port)))

    (define (try text)
      (let ((outcome (guard (e ((json-error? e) (json-error-reason e)))
                       (list (json-read (open-input-string text))))))
        (cond ((string? outcome) outcome)
              ((eof-object? (car outcome)) "nothing")
              ((equal? (car outcome) (json-read (open-input-string (written (car outcome)))))
               "a datum")
              (else (error "it is read back as another:" (car outcome))))))))
