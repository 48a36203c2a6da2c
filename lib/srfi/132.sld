;;; SRFI 132: sorting.

(define-library (srfi 132)
  (import (ringtail core) (srfi private arguments))
  (export list-sorted? vector-sorted? list-sort list-stable-sort list-sort! list-stable-sort!
          vector-sort vector-stable-sort vector-sort! vector-stable-sort! list-merge list-merge!
          vector-merge vector-merge! list-delete-neighbor-dups list-delete-neighbor-dups!
          vector-delete-neighbor-dups vector-delete-neighbor-dups! vector-find-median
          vector-find-median! vector-select! vector-separate!)
  (include-on-demand "132.scm"))
