;;; Lists as sets. The predicate always gets the element of the earlier list first.

(define (holds? same? items x)
  (any (lambda (item) (same? item x)) items))

(define (adjoin same? x items)
  (if (holds? same? items x) items (cons x items)))

(define (subset? same? a b)
  (or (eq? a b) (every (lambda (x) (and (member x b same?) #t)) a)))

(define (lset<= same? . lists)
  (chain? 'lset<= (lambda (a b) (subset? same? a b)) lists))

(define (lset= same? . lists)
  (chain? 'lset=
          (lambda (a b) (and (subset? same? a b) (subset? (lambda (y x) (same? x y)) b a)))
          lists))

(define (lset-adjoin same? items . elements)
  (expect 'lset-adjoin list? "a list" items)
  (fold (lambda (x items) (adjoin same? x items)) items elements))

(define (union who same? lists)
  (expect-lists who lists)
  (reduce (lambda (items result)
            (if (or (null? result) (eq? items result))
                items
                (fold (lambda (x result) (adjoin same? x result)) result items)))
          '()
          lists))

(define (lset-union same? . lists) (union 'lset-union same? lists))
(define (lset-union! same? . lists) (union 'lset-union! same? lists))

(define (intersection who same? items others)
  (expect-lists who others)
  (keep who (lambda (x) (every (lambda (other) (member x other same?)) others)) items))

(define (lset-intersection same? items . others)
  (intersection 'lset-intersection same? items others))

(define (lset-intersection! same? items . others)
  (intersection 'lset-intersection! same? items others))

(define (in-none? same? x lists)
  (not (any (lambda (items) (member x items same?)) lists)))

(define (difference who same? items others)
  (expect-lists who others)
  (keep who (lambda (x) (in-none? same? x others)) items))

(define (lset-difference same? items . others) (difference 'lset-difference same? items others))
(define (lset-difference! same? items . others) (difference 'lset-difference! same? items others))

(define (exclusive-or who same? lists)
  (expect-lists who lists)
  (reduce (lambda (b a)
            (append-reverse (remove (lambda (y) (holds? same? a y)) b)
                            (remove (lambda (x) (member x b same?)) a)))
          '()
          lists))

(define (lset-xor same? . lists) (exclusive-or 'lset-xor same? lists))
(define (lset-xor! same? . lists) (exclusive-or 'lset-xor! same? lists))

(define (split-set who same? items others)
  (expect-lists who others)
  (sift who (lambda (x) (in-none? same? x others)) items))

(define (lset-diff+intersection same? items . others)
  (split-set 'lset-diff+intersection same? items others))

(define (lset-diff+intersection! same? items . others)
  (split-set 'lset-diff+intersection! same? items others))
