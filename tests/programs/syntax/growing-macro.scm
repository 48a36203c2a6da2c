(import (scheme base))
(define-syntax grow (syntax-rules () ((_ a ...) (grow a ... a ...))))
(grow 1)
; err: growing-macro.scm:3:1: error: grow: the expansion of this macro never stops
; status: 1
