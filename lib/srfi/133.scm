;;; The vector procedures that R7RS lacks.

;;; Constructors

;; Fills items[index], and so on by `step` until `stop`.
(define (unfold! f items index stop step seeds)
  (cond ((null? seeds)
         (do ((i index (+ i step))) ((= i stop))
           (vector-set! items i (f i))))
        ((null? (cdr seeds))
         (let loop ((i index) (seed (car seeds)))
           (unless (= i stop)
             (let-values (((item seed) (f i seed)))
               (vector-set! items i item)
               (loop (+ i step) seed)))))
        (else
         (let loop ((i index) (seeds seeds))
           (unless (= i stop)
             (let-values (((item . seeds) (apply f i seeds)))
               (vector-set! items i item)
               (loop (+ i step) seeds)))))))

(define (vector-unfold f count . seeds)
  (expect-natural 'vector-unfold count)
  (let ((items (make-vector count)))
    (unfold! f items 0 count 1 seeds)
    items))

(define (vector-unfold-right f count . seeds)
  (expect-natural 'vector-unfold-right count)
  (let ((items (make-vector count)))
    (unfold! f items (- count 1) -1 -1 seeds)
    items))

(define (vector-unfold! f items start end . seeds)
  (expect-range 'vector-unfold! (measure-vector 'vector-unfold! items) start end)
  (unfold! f items start end 1 seeds))

(define (vector-unfold-right! f items start end . seeds)
  (expect-range 'vector-unfold-right! (measure-vector 'vector-unfold-right! items) start end)
  (unfold! f items (- end 1) (- start 1) -1 seeds))

(define (vector-concatenate vectors)
  (expect 'vector-concatenate list? "a list of vectors" vectors)
  (let ((result (make-vector (do ((rest vectors (cdr rest))
                                  (n 0 (+ n (measure-vector 'vector-concatenate (car rest)))))
                                 ((null? rest) n)))))
    (do ((rest vectors (cdr rest)) (at 0 (+ at (vector-length (car rest)))))
        ((null? rest) result)
      (vector-copy! result at (car rest)))))

(define (vector-append-subvectors . arguments)
  (vector-concatenate
   (subsequences 'vector-append-subvectors measure-vector vector-copy arguments)))

;;; Predicates

(define (vector-empty? items)
  (eq? (measure-vector 'vector-empty? items) 0))

(define (vector= same? . vectors)
  (for-each (lambda (items) (measure-vector 'vector= items)) vectors)
  (let loop ((rest vectors))
    (or (null? rest)
        (null? (cdr rest))
        (and (= (vector-length (car rest)) (vector-length (cadr rest)))
             (vector-every same? (car rest) (cadr rest))
             (loop (cdr rest))))))

;;; Loops over one vector or several

(define-syntax define-parallel
  (syntax-rules ()
    ((_ . definition) (define-across measure-vector vector-ref . definition))))

(define-parallel (vector-fold f seed items) count call
  (do ((i 0 (+ i 1)) (seed seed (call f seed i)))
      ((>= i count) seed)))

(define-parallel (vector-fold-right f seed items) count call
  (do ((i (- count 1) (- i 1)) (seed seed (call f seed i)))
      ((< i 0) seed)))

(define-parallel (vector-map! f items) count call
  (do ((i 0 (+ i 1))) ((>= i count))
    (vector-set! items i (call f i))))

(define-parallel (vector-count counts? items) count call
  (do ((i 0 (+ i 1)) (total 0 (if (call counts? i) (+ total 1) total)))
      ((>= i count) total)))

(define-parallel (vector-index found? items) count call
  (first-index (i count) (call found? i)))

(define-parallel (vector-skip skip? items) count call
  (first-index (i count) (not (call skip? i))))

(define-parallel (vector-index-right found? items) count call
  (last-index (i count) (call found? i)))

(define-parallel (vector-skip-right skip? items) count call
  (last-index (i count) (not (call skip? i))))

(define-parallel (vector-any test items) count call
  (any-index (i count) (call test i)))

(define-parallel (vector-every test items) count call
  (every-index (i count) (call test i)))

(define (vector-cumulate f seed items)
  (let ((result (make-vector (measure-vector 'vector-cumulate items))))
    (let loop ((i 0) (seed seed))
      (if (< i (vector-length items))
          (let ((seed (f seed (vector-ref items i))))
            (vector-set! result i seed)
            (loop (+ i 1) seed))
          result))))

(define (vector-binary-search items x compare)
  (let loop ((low 0) (high (measure-vector 'vector-binary-search items)))
    (and (< low high)
         (let* ((middle (arithmetic-shift (+ low high) -1))
                (order (compare (vector-ref items middle) x)))
           (cond ((negative? order) (loop (+ middle 1) high))
                 ((positive? order) (loop low middle))
                 (else middle))))))

;; The others go in from the far end, and are then turned round.
(define (vector-partition in? items)
  (let* ((count (measure-vector 'vector-partition items))
         (result (make-vector count)))
    (let loop ((i 0) (in 0))
      (if (= i count)
          (begin (reverse-range! result in count)
                 (values result in))
          (let ((item (vector-ref items i)))
            (if (in? item)
                (begin (vector-set! result in item) (loop (+ i 1) (+ in 1)))
                (begin (vector-set! result (- count 1 (- i in)) item) (loop (+ i 1) in))))))))

;;; Swapping and reversing

(define (swap! items i j)
  (let ((x (vector-ref items i)))
    (vector-set! items i (vector-ref items j))
    (vector-set! items j x)))

(define (vector-swap! items i j)
  (let ((last (- (measure-vector 'vector-swap! items) 1)))
    (expect-between 'vector-swap! "an index" 0 i last)
    (expect-between 'vector-swap! "an index" 0 j last)
    (swap! items i j)))

(define (reverse-range! items start end)
  (do ((i start (+ i 1)) (j (- end 1) (- j 1))) ((>= i j))
    (swap! items i j)))

(define-ranged (vector-reverse! items) ((measure-vector items start end))
  (reverse-range! items start end))

(define-ranged (vector-reverse-copy items) ((measure-vector items start end))
  (let ((copy (vector-copy items start end)))
    (reverse-range! copy 0 (- end start))
    copy))

(define-ranged (vector-reverse-copy! to at from) ((measure-vector from start end))
  (expect-room 'vector-reverse-copy! to (measure-vector 'vector-reverse-copy! to) at (- end start))
  (vector-copy! to at from start end)
  (reverse-range! to at (+ at (- end start))))

(define-ranged (reverse-vector->list items) ((measure-vector items start end))
  (do ((i start (+ i 1)) (reversed '() (cons (vector-ref items i) reversed)))
      ((= i end) reversed)))

(define (reverse-list->vector items)
  (expect 'reverse-list->vector list? "a list" items)
  (list->vector (reverse items)))
