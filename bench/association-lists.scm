;;; Association lists: grouping and joining rows, with symbols, numbers and strings as keys.
(import (scheme base) (scheme write))

(define (field name row) (cdr (assq name row)))

(define (table count make-row)
  (do ((i 0 (+ i 1)) (rows '() (cons (make-row i) rows))) ((= i count) rows)))

(define customers
  (table 150 (lambda (i)
               `(,i (name . ,(string-append "customer " (number->string i)))
                    (town . ,(string-append "town " (number->string (modulo (* i 7) 23))))))))

(define (make-order i)
  `((number . ,i)
    (customer . ,(modulo (* i 131) 150))
    (product . ,(list-ref '(bolt nut washer screw nail rivet pin) (modulo i 7)))
    (quantity . ,(+ 1 (modulo (* i i) 12)))))

(define prices '((bolt . 30) (nut . 12) (washer . 3) (screw . 9) (nail . 2) (rivet . 7) (pin . 5)))

(define (cost order) (* (field 'quantity order) (field (field 'product order) prices)))
(define (town order) (field 'town (cdr (assv (field 'customer order) customers))))

(define (totals-by key-of orders)
  (let loop ((orders orders) (totals '()))
    (if (null? orders)
        totals
        (let* ((key (key-of (car orders)))
               (entry (assoc key totals)))
          (cond (entry (set-cdr! entry (+ (cdr entry) (cost (car orders))))
                       (loop (cdr orders) totals))
                (else (loop orders (cons (cons key 0) totals))))))))

(define (largest totals) (apply max (map cdr totals)))

(define (report count)
  (let ((orders (table count make-order)))
    (+ (largest (totals-by town orders))
       (largest (totals-by (lambda (order) (list (field 'product order) (field 'quantity order)))
                           orders)))))

(write (do ((count 3000 (+ count 1)) (total 0 (+ total (report count)))) ((= count 3200) total)))
(newline)
