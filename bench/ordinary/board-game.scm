;;; Four in a row: a player that searches, with a table of positions, against one that plays out
;;; random games.
(import (scheme base) (scheme write))

(define width 7)
(define height 6)
(define win 100000)

(define seed 17)
(define (random limit)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed limit))

(define (filter keep? items)
  (cond ((null? items) '())
        ((keep? (car items)) (cons (car items) (filter keep? (cdr items))))
        (else (filter keep? (cdr items)))))

(define (range from to) (if (>= from to) '() (cons from (range (+ from 1) to))))
(define (flat-map change items) (apply append (map change items)))

(define (every good? items)
  (or (null? items) (and (good? (car items)) (every good? (cdr items)))))

(define (any good? items)
  (and (pair? items) (or (good? (car items)) (any good? (cdr items)))))

(define (sum-by measure items)
  (let add ((rest items) (sum 0))
    (if (null? rest) sum (add (cdr rest) (+ sum (measure (car rest)))))))

;;; The board

(define (square-at column row) (+ (* column height) row))

(define lines
  (flat-map
   (lambda (step)
     (flat-map
      (lambda (column)
        (flat-map
         (lambda (row)
           (let ((last-column (+ column (* 3 (car step)))) (last-row (+ row (* 3 (cdr step)))))
             (if (and (< last-column width) (< -1 last-row height))
                 (list (map (lambda (i)
                              (square-at (+ column (* i (car step))) (+ row (* i (cdr step)))))
                            (range 0 4)))
                 '())))
         (range 0 height)))
      (range 0 width)))
   '((1 . 0) (0 . 1) (1 . 1) (1 . -1))))

(define lines-through
  (list->vector (map (lambda (square) (filter (lambda (line) (memv square line)) lines))
                     (range 0 (* width height)))))

(define keys
  (let ((all (make-vector (* 2 width height))))
    (do ((i 0 (+ i 1))) ((= i (vector-length all)) all)
      (vector-set! all i (random 2000000000)))))

(define-record-type position (make-position squares heights player last key) position?
  (squares position-squares)
  (heights position-heights)
  (player position-player)
  (last position-last)
  (key position-key))

(define (opponent player) (if (eq? player 'red) 'yellow 'red))

(define start (make-position (make-vector (* width height) #f) (make-vector width 0) 'red #f 0))

(define (changed items index item)
  (let ((copy (vector-copy items)))
    (vector-set! copy index item)
    copy))

(define (play position column)
  (let* ((row (vector-ref (position-heights position) column))
         (square (square-at column row))
         (player (position-player position)))
    (make-position (changed (position-squares position) square player)
                   (changed (position-heights position) column (+ row 1))
                   (opponent player)
                   square
                   (+ (position-key position)
                      (vector-ref keys (+ (* 2 square) (if (eq? player 'red) 0 1)))))))

(define (moves position)
  (filter (lambda (column) (< (vector-ref (position-heights position) column) height))
          '(3 2 4 1 5 0 6)))

(define (lost? position)
  (let ((last (position-last position)) (squares (position-squares position)))
    (and last
         (any (lambda (line)
                (every (lambda (square) (eq? (vector-ref squares square) (vector-ref squares last)))
                       line))
              (vector-ref lines-through last)))))

;;; Searching

(define (line-counts line squares player)
  (let count ((rest line) (own 0) (other 0))
    (if (null? rest)
        (values own other)
        (let ((holder (vector-ref squares (car rest))))
          (cond ((not holder) (count (cdr rest) own other))
                ((eq? holder player) (count (cdr rest) (+ own 1) other))
                (else (count (cdr rest) own (+ other 1))))))))

(define (estimate position)
  (sum-by (lambda (line)
            (let-values (((own other) (line-counts line (position-squares position)
                                                   (position-player position))))
              (cond ((= other 0) (* own own own))
                    ((= own 0) (- (* other other other)))
                    (else 0))))
          lines))

(define (make-memory size)
  (let ((buckets (make-vector size '())))
    (lambda (key compute)
      (let* ((index (modulo key size)) (known (assv key (vector-ref buckets index))))
        (if known
            (cdr known)
            (let ((value (compute)))
              (vector-set! buckets index (cons (cons key value) (vector-ref buckets index)))
              value))))))

;; Gives the score and the move.
(define (search position depth alpha beta remember)
  (cond ((lost? position) (values (- (- win) depth) #f))
        ((= depth 0) (values (remember (position-key position) (lambda () (estimate position))) #f))
        (else
         (call/cc
          (lambda (return)
            (let ((best #f) (choices (moves position)))
              (for-each (lambda (column)
                          (let-values (((score reply) (search (play position column) (- depth 1)
                                                              (- beta) (- alpha) remember)))
                            (when (or (not best) (> (- score) alpha))
                              (set! best column)
                              (set! alpha (max alpha (- score))))
                            (when (>= alpha beta)
                              (return alpha best))))
                        choices)
              (values (if best alpha 0) best)))))))

(define (searcher depth)
  (lambda (position)
    (let-values (((score column) (search position depth (* -2 win) (* 2 win) (make-memory 4093))))
      column)))

;;; Playing out

;; For the player who is to move.
(define (play-out position)
  (let ((choices (moves position)))
    (cond ((lost? position) -1)
          ((null? choices) 0)
          (else (- (play-out (play position (list-ref choices (random (length choices))))))))))

(define (best-by measure items)
  (let next ((rest (cdr items)) (best (car items)) (most (measure (car items))))
    (if (null? rest)
        best
        (let ((amount (measure (car rest))))
          (if (> amount most)
              (next (cdr rest) (car rest) amount)
              (next (cdr rest) best most))))))

(define (gambler games)
  (lambda (position)
    (best-by (lambda (column)
               (let ((next (play position column)))
                 (sum-by (lambda (_) (- (play-out next))) (range 0 games))))
             (moves position))))

;;; A match

(define (game red yellow)
  (let turn ((position start) (player red) (other yellow) (count 0))
    (cond ((lost? position) (list (opponent (position-player position)) count))
          ((null? (moves position)) (list 'draw count))
          (else (turn (play position (player position)) other player (+ count 1))))))

(define (tournament rounds)
  (let next ((round 0) (results '()))
    (if (= round rounds)
        (reverse results)
        (let ((one (searcher (+ 5 (remainder round 3))))
              (two (gambler (* 30 (+ 1 (remainder round 2))))))
          (next (+ round 1)
                (cons (if (even? round) (game one two) (game two one)) results))))))

(for-each (lambda (result)
            (write result)
            (newline))
          (tournament 6))
