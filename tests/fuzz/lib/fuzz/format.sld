;;; A template, with each number of values.
(define-library (fuzz format)
  (export try)
  (import (scheme base) (srfi 48) (fuzz refusals))
  (begin
    (define (try template)
      (let more ((values '(-1/3 "~a~a" (1 #\x) 3.14159 255 #\c 1e300)) (told ""))
        (let ((told (string-append
                     told
                     (unless-refused '("format:" "out of memory")
                                     (lambda () (apply format #f template values) "done")))))
          (if (null? values) told (more (cdr values) told)))))))
