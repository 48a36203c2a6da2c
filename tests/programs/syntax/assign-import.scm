(import (scheme base))
(set! car cdr)
; err: assign-import.scm:2:7: error: set!: car is imported, and cannot be assigned
; status: 1
