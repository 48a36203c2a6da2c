;;; Backtraces of generated programs are true, and as complete as promised.
; heavy
(import (scheme base) (tests check) (tests histories))

(check (faulty-seeds 'on 300) '())
(check-done)
