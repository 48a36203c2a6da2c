;;; Sorting, merging and selection. Every sort is one stable merge sort on vectors, which takes
;;; linear time on input that is in order already.

;;; The merge sort

;; Merges left[i, i-end) and right[j, j-end) into `to` from k on. Ties go to the left.
(define-syntax merge-runs!
  (syntax-rules ()
    ((_ less? to at left left-start left-end right right-start right-end)
     (let ((i left-start) (i-end left-end) (j right-start) (j-end right-end) (k at))
       (cond ((= i i-end) (copy-run! to k right j j-end))
             ((= j j-end) (copy-run! to k left i i-end))
             (else
              (let loop ((i i) (a (vector-ref left i)) (j j) (b (vector-ref right j)) (k k))
                (if (less? b a)
                    (let ((j (+ j 1)))
                      (vector-set! to k b)
                      (if (< j j-end)
                          (loop i a j (vector-ref right j) (+ k 1))
                          (copy-run! to (+ k 1) left i i-end)))
                    (let ((i (+ i 1)))
                      (vector-set! to k a)
                      (if (< i i-end)
                          (loop i (vector-ref left i) j b (+ k 1))
                          (copy-run! to (+ k 1) right j j-end)))))))))))

(define (copy-run! to at from start end)
  (do ((i start (+ i 1)) (k at (+ k 1))) ((>= i end))
    (vector-set! to k (vector-ref from i))))

;; Defines a procedure that sorts items[start, end), given a `spare` vector with the same elements
;; there. The two change places at each level, so nothing is copied back. Long halves that are
;; in order already need no merging.
(define-syntax define-merge-sort
  (syntax-rules ()
    ((_ (name less?) before?)
     (define (name less? items spare start end)
       (if (<= (- end start) 5)
           (do ((i (+ start 1) (+ i 1))) ((>= i end))
             (let ((x (vector-ref items i)))
               (let insert ((j i))
                 (if (and (> j start) (before? x (vector-ref items (- j 1))))
                     (begin (vector-set! items j (vector-ref items (- j 1)))
                            (insert (- j 1)))
                     (vector-set! items j x)))))
           (let ((middle (arithmetic-shift (+ start end) -1)))
             (name less? spare items start middle)
             (name less? spare items middle end)
             (if (and (> (- end start) 24)
                      (not (before? (vector-ref spare middle) (vector-ref spare (- middle 1)))))
                 (vector-copy! items start spare start end)
                 (merge-runs! before? items start spare start middle spare middle end))))))))

(define-merge-sort (merge-sort! less?) less?)
(define-merge-sort (merge-sort-up! less?) <)
(define-merge-sort (merge-sort-down! less?) >)

(define (in-order? less? items start end)
  (let loop ((i (+ start 1)))
    (or (>= i end)
        (and (not (less? (vector-ref items i) (vector-ref items (- i 1))))
             (loop (+ i 1))))))

;; Sorts a vector that nothing else refers to, so that no element is lost if `less?` escapes.
(define (sort-fresh! who less? items)
  (expect who procedure? "a procedure" less?)
  (let ((count (vector-length items)))
    (unless (in-order? less? items 0 count)
      ((cond ((eq? less? <) merge-sort-up!)
             ((eq? less? >) merge-sort-down!)
             (else merge-sort!))
       less? items (vector-copy items) 0 count))
    items))

;;; Lists

(define (sort-list who less? items)
  (expect who procedure? "a procedure" less?)
  (expect who list? "a list" items)
  (vector->list (sort-fresh! who less? (list->vector items))))

(define (sort-list! who less? items)
  (expect who procedure? "a procedure" less?)
  (expect who list? "a list" items)
  (let ((sorted (sort-fresh! who less? (list->vector items))))
    (do ((rest items (cdr rest)) (i 0 (+ i 1))) ((null? rest) items)
      (set-car! rest (vector-ref sorted i)))))

(define (list-sort less? items) (sort-list 'list-sort less? items))
(define (list-stable-sort less? items) (sort-list 'list-stable-sort less? items))
(define (list-sort! less? items) (sort-list! 'list-sort! less? items))
(define (list-stable-sort! less? items) (sort-list! 'list-stable-sort! less? items))

(define (list-sorted? less? items)
  (expect 'list-sorted? list? "a list" items)
  (or (null? items)
      (let loop ((previous (car items)) (rest (cdr items)))
        (or (null? rest)
            (and (not (less? (car rest) previous)) (loop (car rest) (cdr rest)))))))

(define (list-merge less? left right)
  (expect 'list-merge list? "a list" left)
  (expect 'list-merge list? "a list" right)
  (let loop ((left left) (right right))
    (cond ((null? left) right)
          ((null? right) left)
          ((less? (car right) (car left)) (cons (car right) (loop left (cdr right))))
          (else (cons (car left) (loop (cdr left) right))))))

(define (list-merge! less? left right)
  (expect 'list-merge! list? "a list" left)
  (expect 'list-merge! list? "a list" right)
  (let ((head (list #f)))
    (let loop ((last head) (left left) (right right))
      (cond ((null? left) (set-cdr! last right))
            ((null? right) (set-cdr! last left))
            ((less? (car right) (car left)) (set-cdr! last right) (loop right left (cdr right)))
            (else (set-cdr! last left) (loop left (cdr left) right))))
    (cdr head)))

(define (drop-repeats! same? items)
  (let loop ((kept items))
    (cond ((or (null? kept) (null? (cdr kept))) items)
          ((same? (car kept) (cadr kept)) (set-cdr! kept (cddr kept)) (loop kept))
          (else (loop (cdr kept))))))

(define (list-delete-neighbor-dups same? items)
  (expect 'list-delete-neighbor-dups list? "a list" items)
  (drop-repeats! same? (list-copy items)))

(define (list-delete-neighbor-dups! same? items)
  (expect 'list-delete-neighbor-dups! list? "a list" items)
  (drop-repeats! same? items))

;;; Vectors

(define-ranged (vector-sorted? less? items) ((measure-vector items start end))
  (in-order? less? items start end))

(define-ranged (vector-sort less? items) ((measure-vector items start end))
  (sort-fresh! 'vector-sort less? (vector-copy items start end)))

(define-ranged (vector-stable-sort less? items) ((measure-vector items start end))
  (sort-fresh! 'vector-stable-sort less? (vector-copy items start end)))

(define (sort-range! who less? items start end)
  (vector-copy! items start (sort-fresh! who less? (vector-copy items start end))))

(define-ranged (vector-sort! less? items) ((measure-vector items start end))
  (sort-range! 'vector-sort! less? items start end))

(define-ranged (vector-stable-sort! less? items) ((measure-vector items start end))
  (sort-range! 'vector-stable-sort! less? items start end))

(define (merge-vectors! less? to at left start1 end1 right start2 end2)
  (merge-runs! less? to at left start1 end1 right start2 end2))

(define-ranged (vector-merge less? left right)
    ((measure-vector left start1 end1) (measure-vector right start2 end2))
  (let ((to (make-vector (+ (- end1 start1) (- end2 start2)))))
    (merge-vectors! less? to 0 left start1 end1 right start2 end2)
    to))

(define (vector-merge! less? to left right . optionals)
  (let-ranges 'vector-merge! (but-first optionals)
      ((measure-vector left start1 end1) (measure-vector right start2 end2))
    (let ((at (first-or optionals 0)))
      (expect-room 'vector-merge! to (measure-vector 'vector-merge! to) at
                   (+ (- end1 start1) (- end2 start2)))
      (merge-vectors! less? to at left start1 end1 right start2 end2))))

;; Gives the end of what is kept.
(define (pack-distinct! same? items start end)
  (if (= start end)
      end
      (let loop ((last start) (i (+ start 1)))
        (cond ((= i end) (+ last 1))
              ((same? (vector-ref items last) (vector-ref items i)) (loop last (+ i 1)))
              (else (vector-set! items (+ last 1) (vector-ref items i))
                    (loop (+ last 1) (+ i 1)))))))

(define-ranged (vector-delete-neighbor-dups same? items) ((measure-vector items start end))
  (let ((copy (vector-copy items start end)))
    (vector-copy copy 0 (pack-distinct! same? copy 0 (- end start)))))

(define-ranged (vector-delete-neighbor-dups! same? items) ((measure-vector items start end))
  (pack-distinct! same? items start end))

;;; Selection

(define (swap! items i j)
  (let ((x (vector-ref items i)))
    (vector-set! items i (vector-ref items j))
    (vector-set! items j x)))

(define pivots (%random-state (bytevector)))

;; Puts at `goal` what sorting would, with nothing greater before it and nothing less after it.
;; Random pivots make the expected time linear. A round splits the range in three: less than the
;; pivot up to `low`, greater from `high` on, and its equals between. The pivot itself is never
;; compared, so the range shrinks whatever `less?` answers.
(define (select! less? items goal start end)
  (swap! items start (+ start (%random-below pivots (- end start))))
  (let ((pivot (vector-ref items start)))
    (let split ((low start) (i (+ start 1)) (high end))
      (cond ((= i high)
             (cond ((< goal low) (select! less? items goal start low))
                   ((>= goal high) (select! less? items goal high end))
                   (else (vector-ref items goal))))
            ((less? (vector-ref items i) pivot) (swap! items i low) (split (+ low 1) (+ i 1) high))
            ((less? pivot (vector-ref items i)) (swap! items i (- high 1)) (split low i (- high 1)))
            (else (split low (+ i 1) high))))))

(define-ranged (vector-select! less? items k) ((measure-vector items start end))
  (expect-between 'vector-select! "a rank" 0 k (- end start 1))
  (select! less? items (+ start k) start end))

(define-ranged (vector-separate! less? items k) ((measure-vector items start end))
  (expect-between 'vector-separate! "a count" 0 k (- end start))
  (when (< (+ start k) end)
    (select! less? items (+ start k) start end))
  (if #f #f))

(define (average a b)
  (/ (+ a b) 2))

;; (ranked k) gives the element that has k others before it.
(define (median count ranked default mean)
  (let ((half (quotient count 2)))
    (cond ((= count 0) default)
          ((odd? count) (ranked half))
          (else (mean (ranked (- half 1)) (ranked half))))))

(define-optional (vector-find-median less? items default (mean average))
  (let ((count (measure-vector 'vector-find-median items))
        (copy (vector-copy items)))
    (median count (lambda (k) (select! less? copy k 0 count)) default mean)))

(define-optional (vector-find-median! less? items default (mean average))
  (let ((count (measure-vector 'vector-find-median! items)))
    (sort-range! 'vector-find-median! less? items 0 count)
    (median count (lambda (k) (vector-ref items k)) default mean)))
