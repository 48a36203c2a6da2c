;;; The libraries of R7RS-large, under each of their names.

(import (scheme base) (scheme eval) (tests check))

;; A library, the number of its SRFI, and a procedure that it exports.
(define libraries
  '((bitwise 151 bit-count) (box 111 unbox) (charset 14 char-set-size) (comparator 128 =?)
    (generator 158 gmap) (hash-table 125 hash-table-pop!) (list 1 fold) (sort 132 list-sort)
    (regex 115 regexp-search) (stream 41 stream-ref) (vector 133 vector-index)
    (division 141 round/) (ideque 134 ideque) (ilist 116 ipair) (list-queue 117 list-queue)
    (lseq 127 lseq-map) (mapping 146 mapping-ref) (set 113 bag-sum) (fixnum 143 fxneg)
    (flonum 144 flsgn) (show 159 padded) (text 135 subtext)))

(define (has-one-meaning? name number procedure)
  (let ((r6rs-number (string->symbol (string-append ":" (number->string number)))))
    (apply eq? (map (lambda (library) (eval procedure (environment library)))
                    `((scheme ,name) (srfi ,r6rs-number ,name))))))

(for-each (lambda (row) (check (and (apply has-one-meaning? row) row) row)) libraries)

(define together
  (apply environment '(scheme base) '(scheme char)
         (map (lambda (row) `(scheme ,(car row))) libraries)))

;; With those above, these are all of the Red and Tangerine editions.
(for-each (lambda (row)
            (check (and (procedure? (eval (car row) (environment (cons 'scheme (cdr row))))) row)
                   row))
          '((rcons rlist) (ephemeron? ephemeron) (hashmap mapping hash) (utf16->string bytevector)
            (c64? vector base) (u8vector vector u8) (c128vector-map vector c128)))

(check (eval '(vector-fold + 0 (list->vector (list-sort < (iota 4)))) together) 6)
(check (cond-expand ((library (scheme list)) 'there) (else 'missing)) 'there)

(check-done)
