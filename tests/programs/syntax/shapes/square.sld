(define-library (shapes square)
  (include-library-declarations "parts/declarations.inc")
  (include-ci "parts/shouting.inc")
  (begin
    (display "loading (shapes square)")
    (newline)))
