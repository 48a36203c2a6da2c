;;; The compositions of three and four cars and cdrs.

(define-library (scheme cxr)
  (import (ringtail core))
  (export caaaar caaadr caaar caadar caaddr caadr cadaar cadadr cadar caddar cadddr caddr cdaaar
          cdaadr cdaar cdadar cdaddr cdadr cddaar cddadr cddar cdddar cddddr cdddr))
