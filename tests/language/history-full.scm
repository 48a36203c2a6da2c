;;; Under full history, backtraces of generated programs have the true arguments and turns too.
; options: --history=full
(import (scheme base) (tests check) (tests histories))

(check (faulty-seeds 'full 100) '())
(check-done)
