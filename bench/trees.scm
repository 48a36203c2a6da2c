;;; Balanced trees: a persistent AVL map, with insertion, look-up and removal.
(import (scheme base) (scheme write))

(define-record-type node (make-node key value left right height) node?
  (key key) (value value) (left left) (right right) (height node-height))

(define (height tree) (if tree (node-height tree) 0))

;; A node with the key and value of `entry` over two subtrees.
(define (over entry l r)
  (make-node (key entry) (value entry) l r (+ 1 (max (height l) (height r)))))

(define (balance entry l r)
  (cond ((> (height l) (+ (height r) 1))
         (let ((outer (left l)) (inner (right l)))
           (if (>= (height outer) (height inner))
               (over l outer (over entry inner r))
               (over inner (over l outer (left inner)) (over entry (right inner) r)))))
        ((> (height r) (+ (height l) 1))
         (let ((outer (right r)) (inner (left r)))
           (if (>= (height outer) (height inner))
               (over r (over entry l inner) outer)
               (over inner (over entry l (left inner)) (over r (right inner) outer)))))
        (else (over entry l r))))

(define (insert tree k v)
  (cond ((not tree) (make-node k v #f #f 1))
        ((< k (key tree)) (balance tree (insert (left tree) k v) (right tree)))
        ((> k (key tree)) (balance tree (left tree) (insert (right tree) k v)))
        (else (make-node k v (left tree) (right tree) (height tree)))))

(define (look-up tree k default)
  (cond ((not tree) default)
        ((< k (key tree)) (look-up (left tree) k default))
        ((> k (key tree)) (look-up (right tree) k default))
        (else (value tree))))

(define (least tree) (if (left tree) (least (left tree)) tree))

(define (delete tree k)
  (cond ((not tree) #f)
        ((< k (key tree)) (balance tree (delete (left tree) k) (right tree)))
        ((> k (key tree)) (balance tree (left tree) (delete (right tree) k)))
        ((not (right tree)) (left tree))
        (else (let ((next (least (right tree))))
                (balance next (left tree) (delete (right tree) (key next)))))))

(define (fold tree combine seed)
  (if tree
      (fold (right tree) combine (combine (key tree) (value tree) (fold (left tree) combine seed)))
      seed))

(define (churn steps)
  (let loop ((step 0) (seed 1) (tree #f))
    (let ((k (modulo seed 50000)))
      (if (= step steps)
          tree
          (loop (+ step 1)
                (modulo (* seed 48271) 2147483647)
                (if (= 0 (modulo step 3))
                    (delete tree k)
                    (insert tree k (+ 1 (look-up tree k 0)))))))))

(let ((tree (churn 700000)))
  (write (list (height tree) (fold tree (lambda (k v sum) (+ sum (* k v))) 0)))
  (newline))
