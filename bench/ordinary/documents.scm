;;; Documents: words are counted, paragraphs are broken into even lines, and versions are compared.
(import (scheme base) (scheme char) (scheme write))

(define seed 13)
(define (random limit)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed limit))

(define (repeat count make)
  (do ((i 0 (+ i 1)) (items '() (cons (make) items))) ((= i count) (reverse items))))

(define (fold combine result items)
  (if (null? items) result (fold combine (combine (car items) result) (cdr items))))

(define (join words separator)
  (if (null? words)
      ""
      (let ((port (open-output-string)))
        (write-string (car words) port)
        (for-each (lambda (word)
                    (write-string separator port)
                    (write-string word port))
                  (cdr words))
        (get-output-string port))))

(define (split text separator?)
  (let scan ((end (string-length text)) (i (string-length text)) (words '()))
    (define (with-word) (if (< i end) (cons (substring text i end) words) words))
    (cond ((= i 0) (with-word))
          ((separator? (string-ref text (- i 1))) (scan (- i 1) (- i 1) (with-word)))
          (else (scan end (- i 1) words)))))

;;; Made-up prose

(define syllables '#("ta" "ri" "on" "mel" "us" "ka" "ne" "lo" "ith" "a" "por" "de"))

(define (random-word)
  (apply string-append
         (repeat (+ 1 (random 3)) (lambda () (vector-ref syllables (random 12))))))

(define (capitalise word)
  (string-append (string (char-upcase (string-ref word 0)))
                 (substring word 1 (string-length word))))

(define (random-sentence)
  (let ((words (repeat (+ 4 (random 12)) random-word)))
    (string-append (join (cons (capitalise (car words)) (cdr words)) " ") ".")))

(define (random-paragraph) (join (repeat (+ 3 (random 6)) random-sentence) " "))

(define (revise paragraph)
  (join (reverse (fold (lambda (word kept)
                         (case (random 60)
                           ((0) kept)
                           ((1) (cons (random-word) (cons word kept)))
                           (else (cons word kept))))
                       '()
                       (split paragraph char-whitespace?)))
        " "))

;;; Counting words, in a red-black tree

(define-record-type node (make-node red? left word count right) node?
  (red? node-red?)
  (left node-left)
  (word node-word)
  (count node-count)
  (right node-right))

(define (red? tree) (and tree (node-red? tree)))
(define (rebuild red? left entry right)
  (make-node red? left (node-word entry) (node-count entry) right))

(define (rotated a x b y c z d)
  (rebuild #t (rebuild #f a x b) y (rebuild #f c z d)))

(define (balance tree left right)
  (cond ((node-red? tree) (rebuild #t left tree right))
        ((and (red? left) (red? (node-left left)))
         (let ((low (node-left left)))
           (rotated (node-left low) low (node-right low) left (node-right left) tree right)))
        ((and (red? left) (red? (node-right left)))
         (let ((low (node-right left)))
           (rotated (node-left left) left (node-left low) low (node-right low) tree right)))
        ((and (red? right) (red? (node-left right)))
         (let ((low (node-left right)))
           (rotated left tree (node-left low) low (node-right low) right (node-right right))))
        ((and (red? right) (red? (node-right right)))
         (let ((low (node-right right)))
           (rotated left tree (node-left right) right (node-left low) low (node-right low))))
        (else (rebuild #f left tree right))))

(define (tally word tree)
  (let ((root (let insert ((tree tree))
                (cond ((not tree) (make-node #t #f word 1 #f))
                      ((string<? word (node-word tree))
                       (balance tree (insert (node-left tree)) (node-right tree)))
                      ((string<? (node-word tree) word)
                       (balance tree (node-left tree) (insert (node-right tree))))
                      (else (make-node (node-red? tree) (node-left tree) word
                                       (+ (node-count tree) 1) (node-right tree)))))))
    (rebuild #f (node-left root) root (node-right root))))

(define (tree-fold combine result tree)
  (if tree
      (tree-fold combine
                 (combine (node-word tree) (node-count tree)
                          (tree-fold combine result (node-left tree)))
                 (node-right tree))
      result))

(define (count-words paragraph tree)
  (fold tally tree (map (lambda (word) (string-map char-downcase word))
                        (split paragraph (lambda (c) (not (char-alphabetic? c)))))))

;;; Breaking lines, so that the squares of the gaps add up to the least

(define-record-type layout (make-layout cost lines) layout?
  (cost layout-cost)
  (lines layout-lines))

(define (take items count)
  (if (= count 0) '() (cons (car items) (take (cdr items) (- count 1)))))

(define (break-lines words width)
  ;; `layouts` has the best for each tail of the words after the first.
  (define (best words layouts)
    (let try ((rest words) (layouts layouts) (used -1) (count 1) (found #f))
      (let ((used (+ used 1 (string-length (car rest)))))
        (if (and found (> used width))
            found
            (let* ((cost (+ (if (null? (cdr rest)) 0 (square (- width used)))
                            (layout-cost (car layouts))))
                   (found (if (and found (<= (layout-cost found) cost))
                              found
                              (make-layout cost (cons count (layout-lines (car layouts)))))))
              (if (null? (cdr rest))
                  found
                  (try (cdr rest) (cdr layouts) used (+ count 1) found)))))))
  (define (all-layouts words)
    (if (null? words)
        (list (make-layout 0 '()))
        (let ((later (all-layouts (cdr words))))
          (cons (best words later) later))))
  (let cut ((words words) (counts (layout-lines (car (all-layouts words)))))
    (if (null? counts)
        '()
        (cons (join (take words (car counts)) " ")
              (cut (list-tail words (car counts)) (cdr counts))))))

(define (typeset paragraphs)
  (apply append
         (map (lambda (paragraph) (break-lines (split paragraph char-whitespace?) 60)) paragraphs)))

;;; Comparing

(define (differences old new same?)
  (let* ((old (list->vector old)) (new (list->vector new))
         (rows (vector-length old)) (columns (vector-length new))
         (table (make-vector (* (+ rows 1) (+ columns 1)) 0)))
    (define (place i k) (+ (* i (+ columns 1)) k))
    (define (common i k) (vector-ref table (place i k)))
    (define (agree? i k) (same? (vector-ref old i) (vector-ref new k)))
    (do ((i (- rows 1) (- i 1))) ((< i 0))
      (do ((k (- columns 1) (- k 1))) ((< k 0))
        (vector-set! table (place i k)
                     (if (agree? i k)
                         (+ 1 (common (+ i 1) (+ k 1)))
                         (max (common (+ i 1) k) (common i (+ k 1)))))))
    (let walk ((i 0) (k 0))
      (cond ((and (= i rows) (= k columns)) '())
            ((and (< i rows) (< k columns) (agree? i k)) (walk (+ i 1) (+ k 1)))
            ((or (= i rows) (and (< k columns) (>= (common i (+ k 1)) (common (+ i 1) k))))
             (cons (list '+ k (vector-ref new k)) (walk i (+ k 1))))
            (else (cons (list '- i (vector-ref old i)) (walk (+ i 1) k)))))))

(define (patch-size changes)
  (string-length
   (join (map (lambda (change)
                (string-append (symbol->string (car change)) (number->string (cadr change)) " "
                               (list-ref change 2)))
              changes)
         "\n")))

(define (letters-changed old new)
  (length (differences (string->list old) (string->list new) char=?)))

(let next ((round 0) (document (repeat 40 random-paragraph)) (counts #f) (changed 0))
  (if (= round 110)
      (begin
        (write (list changed (tree-fold (lambda (word count most) (max count most)) 0 counts)))
        (newline))
      (let ((revised (reverse (fold (lambda (paragraph done) (cons (revise paragraph) done))
                                    '()
                                    document))))
        (next (+ round 1)
              revised
              (fold count-words counts revised)
              (+ changed
                 (patch-size (differences (typeset document) (typeset revised) string=?))
                 (letters-changed (car document) (car revised)))))))
