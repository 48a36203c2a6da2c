;;; SRFI 41's streams let go of the elements that they have passed.
; options: --heap-limit=16M --stack-limit=256K
; heavy

(import (scheme base) (scheme write) (srfi 41))

(define (run count)
  (list (stream-car (stream-filter (lambda (n) (= n count)) (stream-from 0)))
        (stream-ref (stream-map - (stream-from 0)) count)
        (stream-car (stream-drop count (stream-from 0)))
        (stream-length (stream-append (stream-take count (stream-from 0)) (stream 0)))))

(write (run 150000))                    ; out: (150000 -150000 150000 150001)
(newline)
