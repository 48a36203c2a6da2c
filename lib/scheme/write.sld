;;; Writing data as text.

(define-library (scheme write)
  (import (ringtail core))
  (export display write write-shared write-simple))
