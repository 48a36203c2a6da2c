;;; Routes on a map: shortest paths with three kinds of persistent queue, and a spanning tree.
(import (scheme base) (scheme write))

(define side 110)

(define seed 3)
(define (random limit)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed limit))

;;; A kind of queue is a record of procedures. `take` gives the least item and the rest.

(define-record-type queue-kind (make-queue-kind empty add take) queue-kind?
  (empty kind-empty)
  (add kind-add)
  (take kind-take))

(define-record-type leftist (make-leftist rank item left right) leftist?
  (rank leftist-rank)
  (item leftist-item)
  (left leftist-left)
  (right leftist-right))

(define (leftist-heaps less?)
  (define (rank heap) (if heap (leftist-rank heap) 0))
  (define (join item a b)
    (if (>= (rank a) (rank b))
        (make-leftist (+ (rank b) 1) item a b)
        (make-leftist (+ (rank a) 1) item b a)))
  (define (merge a b)
    (cond ((not a) b)
          ((not b) a)
          ((less? (leftist-item b) (leftist-item a))
           (join (leftist-item b) (leftist-left b) (merge a (leftist-right b))))
          (else (join (leftist-item a) (leftist-left a) (merge (leftist-right a) b)))))
  (make-queue-kind #f
                   (lambda (item heap) (merge (make-leftist 1 item #f #f) heap))
                   (lambda (heap)
                     (values (leftist-item heap)
                             (merge (leftist-left heap) (leftist-right heap))))))

(define (pairing-heaps less?)
  (define (merge a b)
    (cond ((not a) b)
          ((not b) a)
          ((less? (car b) (car a)) (cons (car b) (cons a (cdr b))))
          (else (cons (car a) (cons b (cdr a))))))
  (define (merge-all heaps)
    (cond ((null? heaps) #f)
          ((null? (cdr heaps)) (car heaps))
          (else (merge (merge (car heaps) (cadr heaps)) (merge-all (cddr heaps))))))
  (make-queue-kind #f
                   (lambda (item heap) (merge (list item) heap))
                   (lambda (heap) (values (car heap) (merge-all (cdr heap))))))

(define (sorted-lists less?)
  (define (insert item items)
    (if (and (pair? items) (less? (car items) item))
        (cons (car items) (insert item (cdr items)))
        (cons item items)))
  (make-queue-kind '() insert (lambda (items) (values (car items) (cdr items)))))

;;; The map

(define-record-type town (make-town number x y roads) town?
  (number town-number)
  (x town-x)
  (y town-y)
  (roads town-roads set-town-roads!))

(define-record-type road (make-road from to length) road?
  (from road-from)
  (to road-to)
  (length road-length))

(define towns
  (let ((all (make-vector (* side side))))
    (do ((i 0 (+ i 1))) ((= i (vector-length all)) all)
      (vector-set! all i (make-town i (remainder i side) (quotient i side) '())))))

(define (town-at x y) (vector-ref towns (+ x (* y side))))

(define (connect! a b length)
  (set-town-roads! a (cons (make-road a b length) (town-roads a)))
  (set-town-roads! b (cons (make-road b a length) (town-roads b))))

(vector-for-each (lambda (town)
                   (let ((x (town-x town)) (y (town-y town)))
                     (when (> x 0)
                       (connect! town (town-at (- x 1) y) (+ 10 (random 30))))
                     (when (> y 0)
                       (connect! town (town-at x (- y 1)) (+ 10 (random 30))))
                     (when (and (> x 0) (> y 0) (= (random 5) 0))
                       (connect! town (town-at (- x 1) (- y 1)) (+ 20 (random 20))))))
                 towns)

(define (least-distance a b)
  (* 10 (+ (abs (- (town-x a) (town-x b))) (abs (- (town-y a) (town-y b))))))

;;; Searching

(define-record-type trip (make-trip estimate distance towns) trip?
  (estimate trip-estimate)
  (distance trip-distance)
  (towns trip-towns))

(define (better? a b) (< (trip-estimate a) (trip-estimate b)))

(define (fold combine result items)
  (if (null? items) result (fold combine (combine (car items) result) (cdr items))))

(define (shortest kind start goal guess)
  (let ((add (kind-add kind)) (take (kind-take kind))
        (reached (make-vector (vector-length towns) #f)))
    (define (extend trip queue)
      (fold (lambda (road queue)
              (let ((to (road-to road)) (distance (+ (trip-distance trip) (road-length road))))
                (if (vector-ref reached (town-number to))
                    queue
                    (add (make-trip (+ distance (guess to goal)) distance
                                    (cons to (trip-towns trip)))
                         queue))))
            queue
            (town-roads (car (trip-towns trip)))))
    (let search ((queue (add (make-trip 0 0 (list start)) (kind-empty kind))))
      (let*-values (((trip queue) (take queue))
                    ((town) (car (trip-towns trip))))
        (cond ((eq? town goal) trip)
              ((vector-ref reached (town-number town)) (search queue))
              (else (vector-set! reached (town-number town) #t)
                    (search (extend trip queue))))))))

;;; The cheapest network, by sorting the roads

(define (split items)
  (if (or (null? items) (null? (cdr items)))
      (values items '())
      (let-values (((odd even) (split (cddr items))))
        (values (cons (car items) odd) (cons (cadr items) even)))))

(define (sort items less?)
  (define (merge a b)
    (cond ((null? a) b)
          ((null? b) a)
          ((less? (car b) (car a)) (cons (car b) (merge a (cdr b))))
          (else (cons (car a) (merge (cdr a) b)))))
  (if (or (null? items) (null? (cdr items)))
      items
      (call-with-values (lambda () (split items))
        (lambda (a b) (merge (sort a less?) (sort b less?))))))

(define (make-partition size)
  (let ((parents (make-vector size #f)))
    (define (find i)
      (let ((parent (vector-ref parents i)))
        (if parent
            (let ((root (find parent)))
              (vector-set! parents i root)
              root)
            i)))
    ;; Gives whether they were apart.
    (lambda (a b)
      (let ((a (find a)) (b (find b)))
        (and (not (= a b))
             (begin (vector-set! parents a b) #t))))))

(define (network-length)
  (let ((unite! (make-partition (vector-length towns)))
        (roads (fold (lambda (town roads) (append (town-roads town) roads))
                     '()
                     (vector->list towns))))
    (fold (lambda (road total)
            (if (unite! (town-number (road-from road)) (town-number (road-to road)))
                (+ total (road-length road))
                total))
          0
          (sort roads (lambda (a b) (< (road-length a) (road-length b)))))))

;;; All the ways must agree.

(define kinds (map (lambda (make) (make better?)) (list leftist-heaps pairing-heaps)))
(define (no-guess a b) 0)
(define (random-town) (vector-ref towns (random (vector-length towns))))

(define (agreed-distance start goal also-by-list?)
  (let ((trips (append (map (lambda (kind) (shortest kind start goal no-guess)) kinds)
                       (map (lambda (kind) (shortest kind start goal least-distance)) kinds)
                       (if also-by-list?
                           (list (shortest (sorted-lists better?) start goal least-distance))
                           '()))))
    (unless (apply = (map trip-distance trips))
      (error "they differ" (town-number start) (town-number goal)))
    (trip-distance (car trips))))

(do ((round 0 (+ round 1))
     (total 0 (let* ((start (random-town)) (goal (random-town)))
                (+ total
                   (agreed-distance start goal (= (remainder round 8) 0))
                   (if (= (remainder round 10) 0) (network-length) 0)))))
    ((= round 50) (write total) (newline)))
