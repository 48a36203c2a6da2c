;;; SRFI 128: comparators.

(define-library (srfi 128)
  (import (ringtail core) (srfi private arguments) (srfi private comparator) (srfi private hash))
  (export comparator? comparator-ordered? comparator-hashable? make-comparator make-eq-comparator
          make-eqv-comparator make-equal-comparator make-default-comparator default-hash
          comparator-register-default! comparator-type-test-predicate comparator-equality-predicate
          comparator-ordering-predicate comparator-hash-function comparator-test-type
          comparator-check-type comparator-hash =? <? >? <=? >=? make-pair-comparator
          make-list-comparator make-vector-comparator boolean-hash char-hash char-ci-hash
          string-hash string-ci-hash symbol-hash number-hash hash-bound hash-salt comparator-if<=>)
  (include-on-demand "128.scm"))
