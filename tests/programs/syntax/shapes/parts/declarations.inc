(import (scheme base) (scheme write))
(export area perimeter sides)
(include "area.inc")
