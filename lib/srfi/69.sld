;;; SRFI 69: basic hash tables.

(define-library (srfi 69)
  (import (ringtail core) (srfi private arguments) (srfi private hash) (srfi private table))
  (export make-hash-table alist->hash-table hash-table-merge! hash-table? hash-table-ref
          hash-table-ref/default hash-table-exists? hash-table-set! hash-table-delete!
          hash-table-update! hash-table-update!/default hash-table-size hash-table-keys
          hash-table-values hash-table->alist hash-table-walk hash-table-fold hash-table-copy
          hash-table-equivalence-function hash-table-hash-function hash string-hash string-ci-hash
          hash-by-identity)
  (include-on-demand "69.scm"))
