;;; The loops that vectors and numeric vectors share.

(define-library (srfi private indexed)
  (import (ringtail core) (srfi private arguments))
  (export any-index define-across every-index first-index last-index subsequences)
  (include-on-demand "indexed.scm"))
