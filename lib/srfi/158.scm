;;; Generators, which give an end-of-file object when they run out, and accumulators, which give
;;; their result when they get one.

(define-syntax expect-generators
  (syntax-rules ()
    ((_ who source ...) (begin (expect who procedure? "a generator" source) ...))))

;; Binds `item` to the next value for the body, or gives the end-of-file object.
(define-syntax with-next
  (syntax-rules ()
    ((_ (item source) body ...)
     (let ((item (source)))
       (if (eof-object? item) item (let () body ...))))))

;; A generator that gives lists of the next values of all the sources.
(define (zip who sources)
  (for-each (lambda (source) (expect-generators who source)) sources)
  (lambda ()
    (let loop ((sources sources) (reversed '()))
      (if (null? sources)
          (reverse reversed)
          (with-next (item (car sources))
            (loop (cdr sources) (cons item reversed)))))))

;;; Constructors

(define (generator . items)
  (list->generator items))

(define (circular-generator first . more)
  (let ((rest '()))
    (lambda ()
      (if (null? rest)
          (begin (set! rest more) first)
          (let ((item (car rest)))
            (set! rest (cdr rest))
            item)))))

(define (list->generator items)
  (%check-head 'list->generator items)
  (lambda ()
    (if (pair? items)
        (let ((item (car items)))
          (set! items (cdr items))
          item)
        (begin (%check-tail 'list->generator items)
               (eof-object)))))

;; Gives (ref i) for each i from `start` by `step`, until i is `stop`.
(define (index-generator ref start stop step)
  (lambda ()
    (let ((i start))
      (if (= i stop)
          (eof-object)
          (begin (set! start (+ i step))
                 (ref i))))))

;; The first number of a progression, which is inexact if the step is.
(define (first-term who start step)
  (expect who number? "a number" start)
  (expect who number? "a number" step)
  (if (exact? step) start (inexact start)))

(define make-iota-generator
  (case-lambda
    ((count) (iota-generator count 0 1))
    ((count start) (iota-generator count start 1))
    ((count start step) (iota-generator count start step))))

(define (iota-generator count start step)
  (unless (and (integer? count) (>= count 0))
    (%fail 'make-iota-generator "a non-negative integer" count))
  (let ((start (first-term 'make-iota-generator start step)))
    (index-generator (lambda (i) (+ start (* i step))) 0 (exact count) 1)))

(define make-range-generator
  (case-lambda
    ((start) (range-generator start #f 1))
    ((start end) (range-generator start end 1))
    ((start end step) (range-generator start end step))))

(define (range-generator start end step)
  (when end
    (expect 'make-range-generator real? "a real number" end))
  (let ((next (first-term 'make-range-generator start step)))
    (lambda ()
      (let ((n next))
        (if (and end (>= n end))
            (eof-object)
            (begin (set! next (+ n step))
                   n))))))

(define-ranged (vector->generator items) ((measure-vector items start end))
  (index-generator (lambda (i) (vector-ref items i)) start end 1))

(define-ranged (reverse-vector->generator items) ((measure-vector items start end))
  (index-generator (lambda (i) (vector-ref items i)) (- end 1) (- start 1) -1))

(define-ranged (string->generator text) ((measure-string text start end))
  (index-generator (lambda (i) (string-ref text i)) start end 1))

(define-ranged (bytevector->generator bytes) ((measure-bytevector bytes start end))
  (index-generator (lambda (i) (bytevector-u8-ref bytes i)) start end 1))

(define (make-coroutine-generator body)
  (expect 'make-coroutine-generator procedure? "a procedure" body)
  (let ((consumer #f) (resume #f))
    (define (yield item)
      (call/cc (lambda (k)
                 (set! resume k)
                 (consumer item))))
    (define (finish ignored)
      (set! resume finish)
      (consumer (eof-object)))
    (set! resume (lambda (ignored)
                   (body yield)
                   (finish #f)))
    (lambda ()
      (call/cc (lambda (k)
                 (set! consumer k)
                 (resume (if #f #f)))))))

(define (make-for-each-generator for-each collection)
  (expect 'make-for-each-generator procedure? "a procedure" for-each)
  (make-coroutine-generator (lambda (yield) (for-each yield collection))))

(define (make-unfold-generator stop? mapper successor seed)
  (let ((done? #f))
    (lambda ()
      (if (or done? (stop? seed))
          (begin (set! done? #t)
                 (eof-object))
          (let ((item (mapper seed)))
            (set! seed (successor seed))
            item)))))

;;; From generators to generators

(define (gcons* first . more)
  (let ((rest (cons first more)))
    (expect-generators 'gcons* (list-ref rest (length more)))
    (lambda ()
      (let ((item (car rest)))
        (if (null? (cdr rest))
            (item)
            (begin (set! rest (cdr rest))
                   item))))))

(define (gappend . sources)
  (for-each (lambda (source) (expect-generators 'gappend source)) sources)
  (lambda ()
    (let loop ()
      (if (null? sources)
          (eof-object)
          (let ((item ((car sources))))
            (if (eof-object? item)
                (begin (set! sources (cdr sources)) (loop))
                item))))))

(define (gflatten source)
  (expect-generators 'gflatten source)
  (let ((rest '()))
    (lambda ()
      (let loop ((items rest))
        (if (pair? items)
            (begin (set! rest (cdr items))
                   (car items))
            (begin (%check-head 'gflatten items)
                   (with-next (items source) (loop items))))))))

(define (group source size pad)
  (expect-generators 'ggroup source)
  (unless (and (exact-integer? size) (> size 0))
    (%fail 'ggroup "a positive exact integer" size))
  (lambda ()
    (let ((items (generator->list source size)))
      (if (null? items) (eof-object) (pad items)))))

(define ggroup
  (case-lambda
    ((source size) (group source size values))
    ((source size padding)
     (group source size
            (lambda (items) (append items (make-list (- size (length items)) padding)))))))

;; A source is asked for its next value only when the merge needs it.
(define (merge-two less? left right)
  (let* ((nothing (list 'nothing)) (a nothing) (b nothing))
    (lambda ()
      (when (eq? a nothing) (set! a (left)))
      (when (eq? b nothing) (set! b (right)))
      (if (or (eof-object? a) (and (not (eof-object? b)) (less? b a)))
          (let ((item b)) (set! b nothing) item)
          (let ((item a)) (set! a nothing) item)))))

(define (gmerge less? source . more)
  (let split ((sources (cons source more)) (count (+ 1 (length more))))
    (let ((half (quotient count 2)))
      (expect-generators 'gmerge (car sources))
      (if (= count 1)
          (car sources)
          (merge-two less? (split sources half) (split (list-tail sources half) (- count half)))))))

(define gmap
  (case-lambda
    ((f source)
     (expect-generators 'gmap source)
     (lambda () (with-next (item source) (f item))))
    ((f source . more)
     (gmap (lambda (items) (apply f items)) (zip 'gmap (cons source more))))))

(define (gcombine f seed source . more)
  (gmap (lambda (items)
          (let-values (((item next) (apply f (append items (list seed)))))
            (set! seed next)
            item))
        (zip 'gcombine (cons source more))))

(define (keep who keep? source)
  (expect-generators who source)
  (lambda ()
    (let loop ()
      (with-next (item source)
        (if (keep? item) item (loop))))))

(define (gfilter keep? source) (keep 'gfilter keep? source))
(define (gremove drop? source) (keep 'gremove (lambda (item) (not (drop? item))) source))

(define (gstate-filter f seed source)
  (keep 'gstate-filter
        (lambda (item)
          (let-values (((keep? next) (f item seed)))
            (set! seed next)
            keep?))
        source))

(define-optional (gtake source count (padding (eof-object)))
  (expect-generators 'gtake source)
  (expect-natural 'gtake count)
  (index-generator (lambda (i)
                     (let ((item (source)))
                       (if (eof-object? item) padding item)))
                   0 count 1))

(define (gdrop source count)
  (expect-natural 'gdrop count)
  (keep 'gdrop
        (lambda (item) (or (= count 0) (begin (set! count (- count 1)) #f)))
        source))

(define (gtake-while take? source)
  (expect-generators 'gtake-while source)
  (lambda ()
    (with-next (item source)
      (if (take? item)
          item
          (begin (set! source eof-object)
                 (eof-object))))))

(define (gdrop-while drop? source)
  (let ((dropping? #t))
    (keep 'gdrop-while
          (lambda (item)
            (set! dropping? (and dropping? (drop? item)))
            (not dropping?))
          source)))

(define-optional (gdelete x source (same? equal?))
  (keep 'gdelete (lambda (item) (not (same? x item))) source))

(define-optional (gdelete-neighbor-dups source (same? equal?))
  (let ((previous (eof-object)))
    (keep 'gdelete-neighbor-dups
          (lambda (item)
            (and (or (eof-object? previous) (not (same? previous item)))
                 (begin (set! previous item) #t)))
          source)))

(define (gindex source indices)
  (expect-generators 'gindex source indices)
  (let ((position 0))
    (lambda ()
      (with-next (index indices)
        (unless (and (exact-integer? index) (>= index position))
          (%fail 'gindex "indices that increase from zero on" index))
        (let loop ()
          (with-next (item source)
            (set! position (+ position 1))
            (if (> position index) item (loop))))))))

(define (gselect source truths)
  (gmap car (keep 'gselect cadr (zip 'gselect (list source truths)))))

;;; Using generators up

;; The body calls (loop seed ...) to go on, and `result` is the value at the end.
(define-syntax consume
  (syntax-rules ()
    ((_ who (item source) loop (binding ...) result body)
     (let ((next source))
       (expect-generators who next)
       (let loop (binding ...)
         (let ((item (next)))
           (if (eof-object? item) result body)))))))

;; `limit` is a count, or #f.
(define (reversed-items who source limit)
  (expect-generators who source)
  (when limit
    (expect-natural who limit))
  (let loop ((count 0) (reversed '()))
    (let ((item (if (eqv? count limit) (eof-object) (source))))
      (if (eof-object? item) reversed (loop (+ count 1) (cons item reversed))))))

(define-optional (generator->reverse-list source (limit #f))
  (reversed-items 'generator->reverse-list source limit))

(define-optional (generator->list source (limit #f))
  (reverse (reversed-items 'generator->list source limit)))

(define-optional (generator->vector source (limit #f))
  (list->vector (reverse (reversed-items 'generator->vector source limit))))

(define-optional (generator->string source (limit #f))
  (let ((chars (reverse (reversed-items 'generator->string source limit))))
    (for-each (lambda (x) (expect 'generator->string char? "a character" x)) chars)
    (list->string chars)))

(define (generator->vector! items at source)
  (expect-between 'generator->vector! "an index" 0 at (measure-vector 'generator->vector! items))
  (expect-generators 'generator->vector! source)
  (consume 'generator->vector! (item (gtake source (- (vector-length items) at)))
           loop ((count 0)) count
    (begin (vector-set! items (+ at count) item)
           (loop (+ count 1)))))

(define generator-fold
  (case-lambda
    ((f seed source)
     (consume 'generator-fold (item source) loop ((seed seed)) seed
       (loop (f item seed))))
    ((f seed source . more)
     (consume 'generator-fold (items (zip 'generator-fold (cons source more)))
              loop ((seed seed)) seed
       (loop (apply f (append items (list seed))))))))

(define generator-for-each
  (case-lambda
    ((f source)
     (consume 'generator-for-each (item source) loop () (if #f #f)
       (begin (f item) (loop))))
    ((f source . more)
     (consume 'generator-for-each (items (zip 'generator-for-each (cons source more)))
              loop () (if #f #f)
       (begin (apply f items) (loop))))))

(define (generator-map->list f source . more)
  (consume 'generator-map->list (items (zip 'generator-map->list (cons source more)))
           loop ((results '())) (reverse results)
    (loop (cons (apply f items) results))))

(define (generator-find found? source)
  (consume 'generator-find (item source) loop () #f
    (if (found? item) item (loop))))

(define (generator-count counts? source)
  (consume 'generator-count (item source) loop ((count 0)) count
    (loop (if (counts? item) (+ count 1) count))))

(define (generator-any test source)
  (consume 'generator-any (item source) loop () #f
    (or (test item) (loop))))

(define (generator-every test source)
  (consume 'generator-every (item source) loop ((last #t)) last
    (let ((result (test item)))
      (and result (loop result)))))

(define (generator-unfold source unfold . arguments)
  (expect-generators 'generator-unfold source)
  (apply unfold eof-object? values (lambda (item) (source)) (source) arguments))

;;; Accumulators

(define (make-accumulator add state finish)
  (lambda (item)
    (if (eof-object? item)
        (finish state)
        (set! state (add item state)))))

(define (count-accumulator) (make-accumulator (lambda (item count) (+ count 1)) 0 values))
(define (sum-accumulator) (make-accumulator + 0 values))
(define (product-accumulator) (make-accumulator * 1 values))
(define (list-accumulator) (make-accumulator cons '() reverse))
(define (reverse-list-accumulator) (make-accumulator cons '() values))
(define (reverse-vector-accumulator) (make-accumulator cons '() list->vector))

(define (vector-accumulator)
  (make-accumulator cons '() (lambda (reversed) (list->vector (reverse reversed)))))

(define (string-accumulator)
  (make-accumulator (lambda (char port)
                      (expect 'string-accumulator char? "a character" char)
                      (write-char char port)
                      port)
                    (open-output-string)
                    get-output-string))

(define (bytevector-accumulator)
  (make-accumulator (lambda (byte port)
                      (expect-between 'bytevector-accumulator "a byte" 0 byte 255)
                      (write-u8 byte port)
                      port)
                    (open-output-bytevector)
                    get-output-bytevector))

(define (filling-accumulator who measure store! sequence at)
  (expect-between who "an index" 0 at (measure who sequence))
  (make-accumulator (lambda (item i)
                      (expect-room who sequence (measure who sequence) i 1)
                      (store! sequence i item)
                      (+ i 1))
                    at
                    (lambda (i) sequence)))

(define (vector-accumulator! items at)
  (filling-accumulator 'vector-accumulator! measure-vector vector-set! items at))

(define (bytevector-accumulator! bytes at)
  (filling-accumulator 'bytevector-accumulator! measure-bytevector bytevector-u8-set! bytes at))
