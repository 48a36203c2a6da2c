(define-library (fuzz refusals)
  (export unless-refused)
  (import (scheme base) (only (srfi 130) string-prefix?))
  (begin
    ;; Gives what the thunk does, or the message of an error that one of the named procedures has
    ;; signed. An error from a procedure that they call is a fault, and goes on.
    (define (unless-refused names thunk)
      (define (is-signed? message)
        (let search ((names names))
          (and (pair? names) (or (string-prefix? (car names) message) (search (cdr names))))))
      (guard (e ((and (error-object? e) (is-signed? (error-object-message e)))
                 (error-object-message e)))
        (thunk)))))
