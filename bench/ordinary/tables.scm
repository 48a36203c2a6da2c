;;; A database in memory: queries are compiled to closures, and run as lazy streams of rows.
(import (scheme base) (scheme cxr) (scheme write))

;;; Streams: the empty list, or an item and a thunk.

(define (stream-rest stream) ((cdr stream)))

(define (list->stream items)
  (if (null? items) '() (cons (car items) (lambda () (list->stream (cdr items))))))

(define (stream-fold combine result stream)
  (if (null? stream)
      result
      (stream-fold combine (combine (car stream) result) (stream-rest stream))))

(define (stream->list stream) (reverse (stream-fold cons '() stream)))

(define (stream-map change stream)
  (if (null? stream)
      '()
      (cons (change (car stream)) (lambda () (stream-map change (stream-rest stream))))))

(define (stream-filter keep? stream)
  (cond ((null? stream) '())
        ((keep? (car stream))
         (cons (car stream) (lambda () (stream-filter keep? (stream-rest stream)))))
        (else (stream-filter keep? (stream-rest stream)))))

(define (stream-expand expand stream)
  (let next ((items '()) (stream stream))
    (cond ((pair? items) (cons (car items) (lambda () (next (cdr items) stream))))
          ((null? stream) '())
          (else (next (expand (car stream)) (stream-rest stream))))))

(define (stream-take stream count)
  (if (or (= count 0) (null? stream))
      '()
      (cons (car stream) (lambda () (stream-take (stream-rest stream) (- count 1))))))

;;; Indexes, by hashing

(define (hash key)
  (cond ((number? key) (abs key))
        ((symbol? key) (hash (symbol->string key)))
        (else (let ((sum 0))
                (string-for-each (lambda (c)
                                   (set! sum (modulo (+ (* sum 31) (char->integer c)) 1000003)))
                                 key)
                sum))))

(define (make-index) (make-vector 1021 '()))
(define (index-place index key) (modulo (hash key) (vector-length index)))

(define (index-ref index key)
  (let ((entry (assoc key (vector-ref index (index-place index key)))))
    (if entry (cdr entry) '())))

(define (index-add! index key row)
  (let* ((place (index-place index key)) (entry (assoc key (vector-ref index place))))
    (if entry
        (set-cdr! entry (cons row (cdr entry)))
        (vector-set! index place (cons (list key row) (vector-ref index place))))
    index))

(define (index-by key stream)
  (stream-fold (lambda (row index) (index-add! index (key row) row)) (make-index) stream))

(define (sort items less?)
  (if (null? items)
      '()
      (let split ((rest (cdr items)) (low '()) (same (list (car items))) (high '()))
        (cond ((null? rest) (append (sort low less?) same (sort high less?)))
              ((less? (car rest) (car items)) (split (cdr rest) (cons (car rest) low) same high))
              ((less? (car items) (car rest)) (split (cdr rest) low same (cons (car rest) high)))
              (else (split (cdr rest) low (cons (car rest) same) high))))))

;;; Relations: names of columns, and a thunk that gives a stream of vectors.

(define-record-type relation (make-relation columns open) relation?
  (columns relation-columns)
  (open relation-open))

(define (rows-of relation) ((relation-open relation)))

(define operators
  `((+ . ,+) (- . ,-) (* . ,*) (/ . ,quotient) (< . ,<) (> . ,>) (= . ,equal?)))

(define (compile expression columns)
  (cond ((symbol? expression)
         (let ((index (- (length columns) (length (memq expression columns)))))
           (lambda (row) (vector-ref row index))))
        ((not (pair? expression)) (lambda (row) expression))
        (else
         (let ((a (compile (cadr expression) columns)) (b (compile (caddr expression) columns)))
           (case (car expression)
             ((and) (lambda (row) (and (a row) (b row))))
             ((or) (lambda (row) (or (a row) (b row))))
             (else (let ((operate (cdr (assq (car expression) operators))))
                     (lambda (row) (operate (a row) (b row))))))))))

(define (aggregate specification columns)
  (let ((measure (compile (caddr specification) columns)))
    (case (cadr specification)
      ((sum) (lambda (rows) (apply + (map measure rows))))
      ((most) (lambda (rows) (apply max (map measure rows))))
      (else (error "unknown aggregate" specification)))))

(define (plan-step step input)
  (let ((columns (relation-columns input)))
    (define (derived columns change)
      (make-relation columns (lambda () (change (rows-of input)))))
    (case (car step)
      ((where) (let ((keep? (compile (cadr step) columns)))
                 (derived columns (lambda (rows) (stream-filter keep? rows)))))
      ((select)
       (let ((fields (map (lambda (field) (compile (cadr field) columns)) (cdr step))))
         (derived (map car (cdr step))
                  (lambda (rows)
                    (stream-map (lambda (row)
                                  (list->vector (map (lambda (field) (field row)) fields)))
                                rows)))))
      ((join)
       (let* ((other (plan (cadr step)))
              (own-key (compile (caddr step) columns))
              (other-key (compile (cadddr step) (relation-columns other))))
         (derived (append columns (relation-columns other))
                  (lambda (rows)
                    (let ((index (index-by other-key (rows-of other))))
                      (stream-expand (lambda (row)
                                       (map (lambda (match) (vector-append row match))
                                            (index-ref index (own-key row))))
                                     rows))))))
      ((group)
       (let ((key (compile (cadr step) columns))
             (totals (map (lambda (total) (aggregate total columns)) (cddr step))))
         (derived (cons (cadr step) (map car (cddr step)))
                  (lambda (rows)
                    (stream-map (lambda (entry)
                                  (apply vector (car entry)
                                         (map (lambda (total) (total (cdr entry))) totals)))
                                (stream-expand values
                                               (list->stream
                                                (vector->list (index-by key rows)))))))))
      ((order) (let ((key (compile (cadr step) columns)))
                 (derived columns
                          (lambda (rows)
                            (list->stream (sort (stream->list rows)
                                                (lambda (a b) (> (key a) (key b)))))))))
      ((limit) (derived columns (lambda (rows) (stream-take rows (cadr step)))))
      (else (error "unknown step" step)))))

(define (plan query)
  (let next ((relation (cdr (assq (car query) database))) (steps (cdr query)))
    (if (null? steps) relation (next (plan-step (car steps) relation) (cdr steps)))))

;;; A shop

(define seed 29)
(define (random limit)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed limit))

(define (table columns count . makers)
  (do ((i 0 (+ i 1))
       (rows '() (let fill ((rest makers) (fields (list i)))
                   (if (null? rest)
                       (cons (list->vector (reverse fields)) rows)
                       (fill (cdr rest) (cons ((car rest)) fields))))))
      ((= i count) (make-relation columns (lambda () (list->stream rows))))))

(define (below limit) (lambda () (random limit)))
(define (one-of . choices) (lambda () (list-ref choices (random (length choices)))))

(define database
  (let* ((people (table '(person town age) 2000 (one-of "Oslo" "Lima" "Pune" "Cork") (below 80)))
         (goods (table '(good kind price) 500 (one-of 'food 'tools 'books 'toys) (below 200)))
         (sales (table '(sale buyer item amount day) 20000
                       (below 2000) (below 500) (below 9) (below 365))))
    `((people . ,people) (goods . ,goods) (sales . ,sales))))

(define (queries day)
  `((sales (where (and (> day ,day) (< amount 7))) (join (goods) item good)
           (group kind (takings sum (* amount price))) (order takings))
    (sales (join (people (where (or (= town "Lima") (> age 60)))) buyer person)
           (group person (bought sum amount) (last most day)) (order (+ bought last)) (limit 10))
    (sales (select (week (/ day 7)) (worth (* amount ,day))) (order worth) (limit 500)
           (group week (total sum worth)))
    (people (join (sales (where (< day ,day))) person buyer) (join (goods) item good)
            (group town (dearest most price) (spent sum (* price amount))))))

(define (checksum relation sum)
  (stream-fold (lambda (row sum)
                 (vector-for-each (lambda (field)
                                    (set! sum (modulo (+ (* sum 33) (hash field)) 1000003)))
                                  row)
                 sum)
               sum
               (rows-of relation)))

(do ((day 10 (+ day 10))
     (sum 0 (stream-fold checksum sum (stream-map plan (list->stream (queries day))))))
    ((> day 350) (write sum) (newline)))
