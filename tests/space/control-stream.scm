;;; A control: keeping the head of the stream does break the heap limit.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (lib streams) (lib turns))

(define head (integers 0))
(show (walk head))
(show (walk head))
; err: out of memory
; status: 70
