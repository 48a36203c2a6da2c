;;; The part of SRFI 132 that the benchmarks use, which Chez has under the same names.
(library (srfi s132)
  (export list-sort vector-sort vector-sort!)
  (import (chezscheme)))
