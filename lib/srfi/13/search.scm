;;; Searching and comparing strings.

;;; Searching for a character

(define (expect-criterion who criterion)
  (unless (or (procedure? criterion) (char? criterion) (char-set? criterion))
    (%fail who "a character, a character set or a predicate" criterion)))

;; A macro, so that the optimiser sees a loop call its predicate, and inlines both.
(define-syntax meets?
  (syntax-rules ()
    ((_ criterion expression)
     (let ((char expression))
       (cond ((procedure? criterion) (criterion char))
             ((char? criterion) (char=? criterion char))
             (else (char-set-contains? criterion char)))))))

;; The first index in the range whose character meets the criterion or, unless `wanted`, fails it.
(define (scan who text criterion wanted start end)
  (expect-criterion who criterion)
  (let loop ((i start))
    (and (< i end)
         (if (eq? (not (meets? criterion (string-ref text i))) wanted) (loop (+ i 1)) i))))

(define (scan-right who text criterion wanted start end)
  (expect-criterion who criterion)
  (let loop ((i (- end 1)))
    (and (>= i start)
         (if (eq? (not (meets? criterion (string-ref text i))) wanted) (loop (- i 1)) i))))

(define-ranged (string-index text criterion) ((measure-string text start end))
  (scan 'string-index text criterion #t start end))

(define-ranged (string-skip text criterion) ((measure-string text start end))
  (scan 'string-skip text criterion #f start end))

(define-ranged (string-index-right text criterion) ((measure-string text start end))
  (scan-right 'string-index-right text criterion #t start end))

(define-ranged (string-skip-right text criterion) ((measure-string text start end))
  (scan-right 'string-skip-right text criterion #f start end))

(define-ranged (string-count text criterion) ((measure-string text start end))
  (expect-criterion 'string-count criterion)
  (do ((i start (+ i 1))
       (total 0 (if (meets? criterion (string-ref text i)) (+ total 1) total)))
      ((= i end) total)))

;; `stop` is `or` or `and`. The last test is a tail call.
(define-syntax quantify
  (syntax-rules ()
    ((_ who stop criterion text start end)
     (begin
       (expect-criterion who criterion)
       (if (= start end)
           (stop)
           (let loop ((i start))
             (if (= (+ i 1) end)
                 (meets? criterion (string-ref text i))
                 (stop (meets? criterion (string-ref text i)) (loop (+ i 1))))))))))

(define-ranged (string-any criterion text) ((measure-string text start end))
  (quantify 'string-any or criterion text start end))

(define-ranged (string-every criterion text) ((measure-string text start end))
  (quantify 'string-every and criterion text start end))

;;; Prefixes and suffixes

(define (fold-case char)
  (char-downcase (char-upcase char)))

(define (keep-case char) char)

;; Defines a procedure of two strings, each with a range.
(define-syntax define-binary
  (syntax-rules ()
    ((_ (name parameter ...) (f argument ...))
     (define-ranged (name a b parameter ...) ((measure-string a start1 end1)
                                              (measure-string b start2 end2))
       (f argument ... a start1 end1 b start2 end2)))))

;; `key` is keep-case or fold-case, here and below.
(define (prefix-length key a start1 end1 b start2 end2)
  (let ((limit (min (- end1 start1) (- end2 start2))))
    (let loop ((n 0))
      (if (and (< n limit)
               (char=? (key (string-ref a (+ start1 n))) (key (string-ref b (+ start2 n)))))
          (loop (+ n 1))
          n))))

(define (suffix-length key a start1 end1 b start2 end2)
  (let ((limit (min (- end1 start1) (- end2 start2))))
    (let loop ((n 0))
      (if (and (< n limit)
               (char=? (key (string-ref a (- end1 n 1))) (key (string-ref b (- end2 n 1)))))
          (loop (+ n 1))
          n))))

(define (covers? common-length key a start1 end1 b start2 end2)
  (= (common-length key a start1 end1 b start2 end2) (- end1 start1)))

(define-binary (string-prefix-length) (prefix-length keep-case))
(define-binary (string-suffix-length) (suffix-length keep-case))
(define-binary (string-prefix-length-ci) (prefix-length fold-case))
(define-binary (string-suffix-length-ci) (suffix-length fold-case))
(define-binary (string-prefix?) (covers? prefix-length keep-case))
(define-binary (string-suffix?) (covers? suffix-length keep-case))
(define-binary (string-prefix-ci?) (covers? prefix-length fold-case))
(define-binary (string-suffix-ci?) (covers? suffix-length fold-case))

;;; Comparing

;; Calls one of the three procedures on the index in `a` at which the strings part.
(define (compare key less same greater a start1 end1 b start2 end2)
  (let* ((n (prefix-length key a start1 end1 b start2 end2))
         (i (+ start1 n))
         (j (+ start2 n)))
    ((cond ((= i end1) (if (= j end2) same less))
           ((= j end2) greater)
           ((char<? (key (string-ref a i)) (key (string-ref b j))) less)
           (else greater))
     i)))

(define (yes index) #t)
(define (no index) #f)

(define-binary (string-compare less same greater) (compare keep-case less same greater))
(define-binary (string-compare-ci less same greater) (compare fold-case less same greater))
(define-binary (string=) (compare keep-case no yes no))
(define-binary (string<>) (compare keep-case yes no yes))
(define-binary (string<) (compare keep-case yes no no))
(define-binary (string>) (compare keep-case no no yes))
(define-binary (string<=) (compare keep-case yes yes no))
(define-binary (string>=) (compare keep-case no yes yes))
(define-binary (string-ci=) (compare fold-case no yes no))
(define-binary (string-ci<>) (compare fold-case yes no yes))
(define-binary (string-ci<) (compare fold-case yes no no))
(define-binary (string-ci>) (compare fold-case no no yes))
(define-binary (string-ci<=) (compare fold-case yes yes no))
(define-binary (string-ci>=) (compare fold-case no yes yes))

(define (string-hash-ci text . optionals)
  (hash-substring 'string-hash-ci (lambda (part) (string-map fold-case part)) text optionals))

;;; Searching for a string, in linear time, after Knuth, Morris and Pratt

(define (kmp-step pattern restarts char matched same? start)
  (let loop ((i matched))
    (cond ((< i 0) 0)
          ((same? char (string-ref pattern (+ start i))) (+ i 1))
          (else (loop (vector-ref restarts i))))))

;; `border` is the length of the longest proper prefix that also ends the first i characters. There
;; is no use in restarting there if the same character follows.
(define (restart-vector pattern same? start end)
  (let ((restarts (make-vector (- end start) -1)))
    (let loop ((i 1) (border 0))
      (when (< (+ start i) end)
        (let ((char (string-ref pattern (+ start i))))
          (vector-set! restarts i (if (same? char (string-ref pattern (+ start border)))
                                      (vector-ref restarts border)
                                      border))
          (loop (+ i 1) (kmp-step pattern restarts char border same? start)))))
    restarts))

(define (make-kmp-restart-vector pattern . optionals)
  (let-ranges 'make-kmp-restart-vector (but-first optionals) ((measure-string pattern start end))
    (restart-vector pattern (first-or optionals char=?) start end)))

;; Gives the negated end of a match, or else how much of the pattern is matched at `end`.
(define (resume-search pattern restarts matched same? pattern-start text start end)
  (let loop ((i start) (matched matched))
    (cond ((= matched (vector-length restarts)) (- i))
          ((= i end) matched)
          (else
           (loop (+ i 1)
                 (kmp-step pattern restarts (string-ref text i) matched same? pattern-start))))))

(define (string-kmp-partial-search pattern restarts text matched . optionals)
  (let ((who 'string-kmp-partial-search)
        (pattern-start (first-or (but-first optionals) 0)))
    (expect-room who pattern (measure-string who pattern) pattern-start
                 (measure-vector who restarts))
    (expect-between who "a count" 0 matched (vector-length restarts))
    (let-ranges who (but-first (but-first optionals)) ((measure-string text start end))
      (resume-search pattern restarts matched (first-or optionals char=?) pattern-start
                     text start end))))

(define-syntax define-search
  (syntax-rules ()
    ((_ name key)
     (define (name text start end pattern pattern-start pattern-end)
       (let ((count (- pattern-end pattern-start))
             (same? (lambda (a b) (char=? (key a) (key b)))))
         (cond ((= count 0) start)
               ((> count (- end start)) #f)
               (else
                (let ((restarts (restart-vector pattern same? pattern-start pattern-end)))
                  (let loop ((i start) (matched 0))
                    (cond ((= matched count) (- i count))
                          ((= i end) #f)
                          (else
                           (loop (+ i 1) (kmp-step pattern restarts (string-ref text i) matched
                                                   same? pattern-start)))))))))))))

(define-search search keep-case)
(define-search search-folded fold-case)
(define-binary (string-contains) (search))
(define-binary (string-contains-ci) (search-folded))
