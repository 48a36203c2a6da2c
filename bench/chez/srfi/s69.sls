;;; The part of SRFI 69 that the benchmarks use, as Chez's own hash tables. The operations are
;;; macros, so that Chez compiles the calls that a program written for it would make.
(library (srfi s69)
  (export make-hash-table hash-table-set! hash-table-delete! hash-table-ref/default
          hash-table-update!/default hash-table-exists? hash-table-size hash-table-fold)
  (import (except (chezscheme) make-hash-table))

  (define-syntax make-hash-table
    (lambda (form)
      (syntax-case form ()
        ((_ same?)
         (case (syntax->datum #'same?)
           ((eq?) #'(make-eq-hashtable))
           ((eqv?) #'(make-eqv-hashtable))
           ((equal?) #'(make-hashtable equal-hash equal?))
           ((string=?) #'(make-hashtable string-hash string=?))))
        ((_ same? hash) #'(make-hashtable hash same?)))))

  (define-syntax hash-table-set! (identifier-syntax hashtable-set!))
  (define-syntax hash-table-delete! (identifier-syntax hashtable-delete!))
  (define-syntax hash-table-ref/default (identifier-syntax hashtable-ref))
  (define-syntax hash-table-update!/default (identifier-syntax hashtable-update!))
  (define-syntax hash-table-exists? (identifier-syntax hashtable-contains?))
  (define-syntax hash-table-size (identifier-syntax hashtable-size))

  (define (hash-table-fold table f seed)
    (let-values (((keys data) (hashtable-entries table)))
      (do ((i 0 (fx+ i 1)) (seed seed (f (vector-ref keys i) (vector-ref data i) seed)))
          ((fx= i (vector-length keys)) seed)))))
