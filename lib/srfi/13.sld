;;; SRFI 13: strings. Its string-map and string-for-each also do what those of R7RS do.

(define-library (srfi 13)
  (import (ringtail core) (srfi private arguments) (srfi private hash)
          (only (srfi 14) char-set? char-set-contains? char-set:graphic))
  (export string? string-null? string-every string-any make-string string string-tabulate
          string->list list->string reverse-list->string string-join string-length string-ref
          string-copy substring/shared string-copy! string-take string-take-right string-drop
          string-drop-right string-pad string-pad-right string-trim string-trim-right
          string-trim-both string-set! string-fill! string-compare string-compare-ci string<>
          string= string< string> string<= string>= string-ci<> string-ci= string-ci< string-ci>
          string-ci<= string-ci>= string-hash string-hash-ci string-prefix-length
          string-suffix-length string-prefix-length-ci string-suffix-length-ci string-prefix?
          string-suffix? string-prefix-ci? string-suffix-ci? string-index string-index-right
          string-skip string-skip-right string-count string-contains string-contains-ci
          string-titlecase string-upcase string-downcase string-titlecase! string-upcase!
          string-downcase! string-reverse string-reverse! string-append string-concatenate
          string-concatenate-reverse string-map! string-fold string-fold-right string-unfold
          string-unfold-right string-for-each-index xsubstring string-xcopy! string-replace
          string-tokenize string-filter string-delete string-parse-start+end
          string-parse-final-start+end let-string-start+end check-substring-spec substring-spec-ok?
          make-kmp-restart-vector kmp-step string-kmp-partial-search
          (rename ranged-string-map string-map) (rename ranged-string-for-each string-for-each)
          (rename string-append string-append/shared)
          (rename string-concatenate string-concatenate/shared)
          (rename string-concatenate-reverse string-concatenate-reverse/shared))
  (include-on-demand "13/build.scm" "13/search.scm"))
