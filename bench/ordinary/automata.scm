;;; Regular expressions: to a nondeterministic automaton, to a deterministic one, to the least one.
(import (scheme base) (scheme cxr) (scheme write))

(define alphabet '(#\a #\b #\c #\d))

;;; Lists

(define (filter keep? items)
  (cond ((null? items) '())
        ((keep? (car items)) (cons (car items) (filter keep? (cdr items))))
        (else (filter keep? (cdr items)))))

(define (fold combine result items)
  (if (null? items) result (fold combine (combine (car items) result) (cdr items))))

(define (any good? items)
  (and (pair? items) (or (good? (car items)) (any good? (cdr items)))))

(define (iota count)
  (do ((i (- count 1) (- i 1)) (items '() (cons i items))) ((< i 0) items)))

;; Sets of numbers are lists in order.
(define (adjoin item set)
  (cond ((or (null? set) (< item (car set))) (cons item set))
        ((= item (car set)) set)
        (else (cons (car set) (adjoin item (cdr set))))))

;;; Tries, whose keys are lists of numbers

(define-record-type trie (make-trie value branches) trie?
  (value trie-value set-trie-value!)
  (branches trie-branches set-trie-branches!))

(define (trie-node! trie key)
  (cond ((null? key) trie)
        ((assv (car key) (trie-branches trie))
         => (lambda (branch) (trie-node! (cdr branch) (cdr key))))
        (else (let ((node (make-trie #f '())))
                (set-trie-branches! trie (cons (cons (car key) node) (trie-branches trie)))
                (trie-node! node (cdr key))))))

;; Gives a procedure that numbers keys, and calls `on-new` for each key that it has not met.
(define (make-numberer on-new)
  (let ((trie (make-trie #f '())) (count 0))
    (lambda (key)
      (let ((node (trie-node! trie key)))
        (unless (trie-value node)
          (set-trie-value! node count)
          (set! count (+ count 1))
          (on-new key))
        (trie-value node)))))

;;; Nondeterministic automata. State 0 accepts.

(define-record-type nfa (make-nfa start edges) nfa?
  (start nfa-start)
  (edges nfa-edges))

(define (expression->nfa expression)
  (define edges '())
  (define count 1)
  (define (new-state!)
    (set! count (+ count 1))
    (- count 1))
  (define (link! from label to)
    (set! edges (cons (list from label to) edges)))
  (define (build expression next)
    (if (char? expression)
        (let ((state (new-state!)))
          (link! state expression next)
          state)
        (case (car expression)
          ((seq) (fold build next (reverse (cdr expression))))
          ((or) (let ((state (new-state!)))
                  (for-each (lambda (part) (link! state #f (build part next))) (cdr expression))
                  state))
          ((maybe) (build `(or (seq) ,(cadr expression)) next))
          ((many) (let ((state (new-state!)))
                    (link! state #f next)
                    (link! state #f (build (cadr expression) state))
                    state))
          (else (error "bad expression" expression)))))
  (let* ((start (build expression 0)) (table (make-vector count '())))
    (for-each (lambda (edge)
                (vector-set! table (car edge)
                             (cons (cons (cadr edge) (caddr edge)) (vector-ref table (car edge)))))
              edges)
    (make-nfa start table)))

(define (targets nfa state label)
  (map cdr (filter (lambda (edge) (eqv? (car edge) label)) (vector-ref (nfa-edges nfa) state))))

(define (closure nfa states)
  (let visit ((pending states) (seen '()))
    (cond ((null? pending) seen)
          ((memv (car pending) seen) (visit (cdr pending) seen))
          (else (visit (append (targets nfa (car pending) #f) (cdr pending))
                       (adjoin (car pending) seen))))))

(define (advance nfa states label)
  (closure nfa (fold (lambda (state found) (append (targets nfa state label) found)) '() states)))

;;; Deterministic automata. State 0 is the start.

(define-record-type dfa (make-dfa accepting moves) dfa?
  (accepting dfa-accepting)
  (moves dfa-moves))

(define (dfa-size dfa) (vector-length (dfa-moves dfa)))

(define (map-in-order change items)
  (reverse (fold (lambda (item done) (cons (change item) done)) '() items)))

(define (nfa->dfa nfa)
  (let* ((waiting '())
         (number (make-numberer (lambda (set) (set! waiting (cons set waiting))))))
    (number (closure nfa (list (nfa-start nfa))))
    (let next ((batch '()) (accepting '()) (moves '()))
      (cond ((pair? batch)
             (next (cdr batch)
                   (cons (and (memv 0 (car batch)) #t) accepting)
                   (cons (map-in-order (lambda (label) (number (advance nfa (car batch) label)))
                                       alphabet)
                         moves)))
            ((pair? waiting)
             (let ((batch (reverse waiting)))
               (set! waiting '())
               (next batch accepting moves)))
            (else (make-dfa (list->vector (reverse accepting)) (list->vector (reverse moves))))))))

(define (minimise dfa)
  (let refine ((classes (vector-map (lambda (accepts?) (if accepts? 1 0)) (dfa-accepting dfa)))
               (old-count 0))
    (let* ((class-of (lambda (state) (vector-ref classes state)))
           (count 0)
           (number (make-numberer (lambda (key) (set! count (+ count 1)))))
           (finer (list->vector
                   (map-in-order (lambda (state)
                                   (number (map class-of
                                                (cons state (vector-ref (dfa-moves dfa) state)))))
                                 (iota (dfa-size dfa))))))
      (if (> count old-count)
          (refine finer count)
          (let ((accepting (make-vector count #f)) (moves (make-vector count '())))
            (for-each (lambda (state)
                        (let ((class (vector-ref finer state)))
                          (vector-set! accepting class (vector-ref (dfa-accepting dfa) state))
                          (vector-set! moves class
                                       (map (lambda (to) (vector-ref finer to))
                                            (vector-ref (dfa-moves dfa) state)))))
                      (iota (dfa-size dfa)))
            (make-dfa accepting moves))))))

(define (dfa-matches? dfa text)
  (let step ((state 0) (i 0))
    (if (= i (string-length text))
        (vector-ref (dfa-accepting dfa) state)
        (step (list-ref (vector-ref (dfa-moves dfa) state)
                        (- (char->integer (string-ref text i)) (char->integer #\a)))
              (+ i 1)))))

;; To check the automata by.
(define (backtrack expression rest then)
  (cond ((char? expression) (and (pair? rest) (char=? (car rest) expression) (then (cdr rest))))
        ((eq? (car expression) 'or)
         (any (lambda (part) (backtrack part rest then)) (cdr expression)))
        ((eq? (car expression) 'maybe) (or (backtrack (cadr expression) rest then) (then rest)))
        ((eq? (car expression) 'many)
         (or (then rest)
             (backtrack (cadr expression) rest
                        (lambda (left)
                          (and (not (eq? left rest)) (backtrack expression left then))))))
        ((null? (cdr expression)) (then rest))
        (else (backtrack (cadr expression) rest
                         (lambda (left) (backtrack (cons 'seq (cddr expression)) left then))))))

;;; Random expressions and texts

(define seed 5)
(define (random limit)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed limit))

(define (several count make) (map-in-order (lambda (_) (make)) (iota count)))
(define (random-letter) (list-ref alphabet (random 4)))

(define (random-expression depth)
  (let ((part (lambda () (random-expression (- depth 1)))))
    (case (if (= depth 0) 0 (+ 1 (random 7)))
      ((0) (random-letter))
      ((1 2 3) (cons 'seq (several (+ 2 (random 2)) part)))
      ((4 5) (cons 'or (several 2 part)))
      ((6) (list 'maybe (part)))
      (else (list 'many (part))))))

(do ((round 0 (+ round 1)) (states 0) (matches 0))
    ((= round 1500) (write (list states matches)) (newline))
  (let* ((expression (random-expression 5))
         (dfa (minimise (nfa->dfa (expression->nfa expression)))))
    (set! states (+ states (dfa-size dfa)))
    (do ((i 0 (+ i 1))) ((= i 30))
      (let* ((letters (several (random 6) random-letter))
             (matches? (dfa-matches? dfa (list->string letters))))
        (unless (eq? matches? (backtrack expression letters null?))
          (error "they differ" expression letters))
        (when matches?
          (set! matches (+ matches 1)))))))
