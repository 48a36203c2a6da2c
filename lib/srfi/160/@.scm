;;; The procedures on @vectors that are not primitives.

(define (measure who items)
  (if (@vector? items) (@vector-length items) (%fail who "a vector of the type @" items)))

;;; Constructors

;; Fills items[index], and so on by `step` until `stop`.
(define (unfold! f items index stop step seed)
  (let loop ((i index) (seed seed))
    (if (= i stop)
        items
        (let-values (((item seed) (f i seed)))
          (@vector-set! items i item)
          (loop (+ i step) seed)))))

(define (@vector-unfold f count seed)
  (expect-natural '@vector-unfold count)
  (unfold! f (make-@vector count) 0 count 1 seed))

(define (@vector-unfold-right f count seed)
  (expect-natural '@vector-unfold-right count)
  (unfold! f (make-@vector count) (- count 1) -1 -1 seed))

(define (@vector-unfold! f items start end seed)
  (expect-range '@vector-unfold! (measure '@vector-unfold! items) start end)
  (unfold! f items start end 1 seed))

(define (@vector-unfold-right! f items start end seed)
  (expect-range '@vector-unfold-right! (measure '@vector-unfold-right! items) start end)
  (unfold! f items (- end 1) (- start 1) -1 seed))

(define (@vector-append-subvectors . arguments)
  (@vector-concatenate (subsequences '@vector-append-subvectors measure @vector-copy arguments)))

;;; Predicates

(define (@vector-empty? items)
  (eq? (measure '@vector-empty? items) 0))

(define (@vector= . vectors)
  (for-each (lambda (items) (measure '@vector= items)) vectors)
  (let loop ((rest vectors))
    (or (null? rest)
        (null? (cdr rest))
        (and (= (@vector-length (car rest)) (@vector-length (cadr rest)))
             (@vector-every = (car rest) (cadr rest))
             (loop (cdr rest))))))

;; Complex numbers go by their real parts first.
(define (element<? a b)
  (if (= (real-part a) (real-part b))
      (< (imag-part a) (imag-part b))
      (< (real-part a) (real-part b))))

;; Adding zero turns -0.0 into 0.0, which is equal to it.
(define @vector-comparator
  (make-comparator @vector?
                   @vector=
                   (lambda (a b) (indexed<? = element<? @vector-length @vector-ref a b))
                   (lambda (items)
                     (default-hash (@vector-map (lambda (x) (+ x (- x x))) items)))))

;;; Parts

(define-syntax define-part
  (syntax-rules ()
    ((_ (name n count) start end)
     (define (name items n)
       (let ((count (measure 'name items)))
         (expect-between 'name "a count" 0 n count)
         (@vector-copy items start end))))))

(define-part (@vector-take n count) 0 n)
(define-part (@vector-drop n count) n count)
(define-part (@vector-take-right n count) (- count n) count)
(define-part (@vector-drop-right n count) 0 (- count n))

(define (@vector-segment items size)
  (let ((count (measure '@vector-segment items)))
    (expect '@vector-segment (lambda (n) (and (natural? n) (> n 0)))
            "a positive exact integer" size)
    (let loop ((start 0))
      (if (< start count)
          (cons (@vector-copy items start (min count (+ start size))) (loop (+ start size)))
          '()))))

;; Where the longest prefix that satisfies the test ends, and where the longest such suffix starts.
(define (prefix-end who test items)
  (let ((count (measure who items)))
    (or (@vector-skip test items) count)))

(define (suffix-start who test items)
  (measure who items)
  (+ (or (@vector-skip-right test items) -1) 1))

(define (@vector-take-while test items)
  (@vector-copy items 0 (prefix-end '@vector-take-while test items)))

(define (@vector-drop-while test items)
  (@vector-copy items (prefix-end '@vector-drop-while test items)))

(define (@vector-take-while-right test items)
  (@vector-copy items (suffix-start '@vector-take-while-right test items)))

(define (@vector-drop-while-right test items)
  (@vector-copy items 0 (suffix-start '@vector-drop-while-right test items)))

;;; Loops over one vector or several

(define-syntax define-parallel
  (syntax-rules ()
    ((_ . definition) (define-across measure @vector-ref . definition))))

(define-parallel (@vector-fold f seed items) count call
  (do ((i 0 (+ i 1)) (seed seed (call f seed i)))
      ((>= i count) seed)))

(define-parallel (@vector-fold-right f seed items) count call
  (do ((i (- count 1) (- i 1)) (seed seed (call f seed i)))
      ((< i 0) seed)))

(define-parallel (@vector-map f items) count call
  (do ((result (make-@vector count)) (i 0 (+ i 1))) ((>= i count) result)
    (@vector-set! result i (call f i))))

(define-parallel (@vector-map! f items) count call
  (do ((i 0 (+ i 1))) ((>= i count))
    (@vector-set! items i (call f i))))

(define-parallel (@vector-for-each f items) count call
  (do ((i 0 (+ i 1))) ((>= i count))
    (call f i)))

(define-parallel (@vector-count counts? items) count call
  (do ((i 0 (+ i 1)) (total 0 (if (call counts? i) (+ total 1) total)))
      ((>= i count) total)))

(define-parallel (@vector-index found? items) count call
  (first-index (i count) (call found? i)))

(define-parallel (@vector-skip skip? items) count call
  (first-index (i count) (not (call skip? i))))

(define-parallel (@vector-index-right found? items) count call
  (last-index (i count) (call found? i)))

(define-parallel (@vector-skip-right skip? items) count call
  (last-index (i count) (not (call skip? i))))

(define-parallel (@vector-any test items) count call
  (any-index (i count) (call test i)))

(define-parallel (@vector-every test items) count call
  (every-index (i count) (call test i)))

(define (@vector-cumulate f seed items)
  (let ((count (measure '@vector-cumulate items)))
    (@vector-unfold (lambda (i seed)
                      (let ((next (f seed (@vector-ref items i))))
                        (values next next)))
                    count
                    seed)))

;; The others go in from the far end, and are then turned round.
(define (partition who in? items)
  (let* ((count (measure who items))
         (result (make-@vector count)))
    (let loop ((i 0) (in 0))
      (if (= i count)
          (begin (reverse-range! result in count)
                 (values result in))
          (let ((item (@vector-ref items i)))
            (if (in? item)
                (begin (@vector-set! result in item) (loop (+ i 1) (+ in 1)))
                (begin (@vector-set! result (- count 1 (- i in)) item) (loop (+ i 1) in))))))))

(define (@vector-partition in? items)
  (partition '@vector-partition in? items))

(define (@vector-filter in? items)
  (let-values (((result in) (partition '@vector-filter in? items)))
    (@vector-copy result 0 in)))

(define (@vector-remove out? items)
  (let-values (((result out) (partition '@vector-remove out? items)))
    (@vector-copy result out)))

;;; Swapping and reversing

(define (swap! items i j)
  (let ((x (@vector-ref items i)))
    (@vector-set! items i (@vector-ref items j))
    (@vector-set! items j x)))

(define (@vector-swap! items i j)
  (let ((last (- (measure '@vector-swap! items) 1)))
    (expect-between '@vector-swap! "an index" 0 i last)
    (expect-between '@vector-swap! "an index" 0 j last)
    (swap! items i j)))

(define (reverse-range! items start end)
  (do ((i start (+ i 1)) (j (- end 1) (- j 1))) ((>= i j))
    (swap! items i j)))

(define-ranged (@vector-reverse! items) ((measure items start end))
  (reverse-range! items start end))

(define-ranged (@vector-reverse-copy items) ((measure items start end))
  (let ((copy (@vector-copy items start end)))
    (reverse-range! copy 0 (- end start))
    copy))

(define-ranged (@vector-reverse-copy! to at from) ((measure from start end))
  (expect-room '@vector-reverse-copy! to (measure '@vector-reverse-copy! to) at (- end start))
  (@vector-copy! to at from start end)
  (reverse-range! to at (+ at (- end start))))

;;; Conversions

(define-ranged (reverse-@vector->list items) ((measure items start end))
  (do ((i start (+ i 1)) (reversed '() (cons (@vector-ref items i) reversed)))
      ((= i end) reversed)))

(define (reverse-list->@vector items)
  (expect 'reverse-list->@vector list? "a list" items)
  (list->@vector (reverse items)))

(define-ranged (@vector->vector items) ((measure items start end))
  (do ((result (make-vector (- end start))) (i start (+ i 1))) ((= i end) result)
    (vector-set! result (- i start) (@vector-ref items i))))

(define-ranged (vector->@vector items) ((measure-vector items start end))
  (do ((result (make-@vector (- end start))) (i start (+ i 1))) ((= i end) result)
    (@vector-set! result (- i start) (vector-ref items i))))

(define-ranged (make-@vector-generator items) ((measure items start end))
  (let ((next start))
    (lambda ()
      (if (< next end)
          (begin (set! next (+ next 1))
                 (@vector-ref items (- next 1)))
          (eof-object)))))

(define-optional (write-@vector items (port (current-output-port)))
  (measure 'write-@vector items)
  (write items port))
