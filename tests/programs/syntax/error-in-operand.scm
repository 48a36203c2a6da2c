;; A mistake in an operand of a macro is reported in the operand.
(import (scheme base))
(guard (e (#t e))
  (let ((a 1) (2 3)) a))
; err: error-in-operand.scm:4:16: error: let: expected a name, got 2
; status: 1
