;;; Where the rest of a list is taken at once, one test tells a pair from the end.
(import (scheme base) (scheme write))

(define (last-item items so-far)
  (if (null? items) so-far (last-item (cdr items) (car items))))
; fires: pairs-first low last-item removes check tagged

(write (map last-item '(() (1 2 3)) '(none none)))
(newline) ; out: (none 3)
(write (guard (e (#t (error-object-irritants e))) (apply last-item '((1 . 2) none))))
(newline) ; out: (2)
