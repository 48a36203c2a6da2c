;;; How long the loops in these tests run. Under --stack-limit=64K --heap-limit=16M this many
;;; turns cannot each leave a frame or a pair behind, as the control-*.scm tests show.

(define-library (lib turns)
  (export turns show)
  (import (scheme base) (scheme write))
  (begin
    (define turns 1500000)

    (define (show x)
      (write x)
      (newline))))
