(define-library (lib ping)
  (export ping)
  (import (scheme base))
  (begin
    (define (ping n reply)
      (if (= n 0) 'ping (reply (- n 1))))))
