;; An unbound name is an error only when it is reached.
(import (scheme base))
(define (never) (no-such-procedure))
(write-string "started\n") ; out: started
(display 1)
; err: unbound-name.scm:5:
; err: display is in (scheme write)
; status: 70
