;; Libraries are found beside the program, run once, and include files from their own folder.
(import (scheme base) (scheme write) (shapes square) (prefix (shapes square) again:))
; out: loading (shapes square)
(write (list (area 3) (again:perimeter 3) sides))
(newline) ; out: (9 12 4)
(write (let () (include "shapes/parts/area.inc") (area 5)))
(newline) ; out: 25
