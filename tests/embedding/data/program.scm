(import (scheme base) (scheme process-context) (host tools))
(exit (add base 2))
