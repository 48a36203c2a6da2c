;;; What SRFI 60 does not share with SRFI 151. Its lists start with the most significant bit.

(define (copy-bit-field to from start end)
  (replace-field 'copy-bit-field to from start end))

;; Here a field that ends before it starts is empty.
(define (field-end who start end)
  (expect-integers who start end)
  (max start end))

(define (rotate-bit-field i count start end)
  (rotate-field 'rotate-bit-field i count start (field-end 'rotate-bit-field start end)))

(define (reverse-bit-field i start end)
  (reverse-field 'reverse-bit-field i start (field-end 'reverse-bit-field start end)))

(define-optional (integer->list i (count (significant-bits 'integer->list i)))
  (reverse (bits->booleans 'integer->list i count)))

(define (list->integer booleans)
  (expect 'list->integer list? "a list" booleans)
  (booleans->bits 'list->integer (reverse booleans)))

(define (booleans->integer . booleans)
  (booleans->bits 'booleans->integer (reverse booleans)))
