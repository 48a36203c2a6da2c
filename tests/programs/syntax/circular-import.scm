(import (ring a))
; err: ring/b.sld:2:11: error: circular import: (ring a) imports (ring b) imports (ring a)
; status: 1
