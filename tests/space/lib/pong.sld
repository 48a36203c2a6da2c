(define-library (lib pong)
  (export pong)
  (import (scheme base) (lib ping))
  (begin
    (define (pong n reply)
      (if (= n 0) 'pong (ping (- n 1) reply)))))
