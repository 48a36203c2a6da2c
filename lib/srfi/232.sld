;;; SRFI 232: flexible curried procedures. The compiler knows them, so they are special forms.
(define-library (srfi 232)
  (import (ringtail core))
  (export curried define-curried))
