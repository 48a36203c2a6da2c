;;; The input as an SRE, and as literal text, which must match itself and no more.
(define-library (fuzz pattern)
  (export try)
  (import (scheme base) (scheme read) (srfi 115) (fuzz refusals))
  (begin
    (define (try-sre sre text)
      (unless-refused '("regexp" "out of memory")
                      (lambda ()
                        (let ((found (regexp-search (regexp sre) text)))
                          (if found (make-string (length (regexp-match->list found)) #\m) "none")))))

    (define (try text)
      (unless (and (regexp-matches? text text) (not (regexp-matches? text (string-append text "a"))))
        (error "literal text is not literal:" text))
      (let ((sre (guard (e ((error-object? e) #f)) (read (open-input-string text)))))
        (try-sre sre text)))))
