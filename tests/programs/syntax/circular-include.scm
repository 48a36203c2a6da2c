(import (scheme base))
(include "ring/itself.inc")
; err: "itself.inc" is nested in more than 100 includes
; status: 1
