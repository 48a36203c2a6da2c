;;; Exceptions: validating orders with guard, handlers, dynamic-wind and parameters.
(import (scheme base) (scheme write))

(define-record-type shortage (make-shortage missing) shortage? (missing shortage-missing))

(define limit (make-parameter 100))
(define transactions 0)

(define (in-transaction thunk)
  (dynamic-wind (lambda () (set! transactions (+ transactions 1)))
                thunk
                (lambda () (set! transactions (+ transactions 1)))))

(define (price quantity)
  (cond ((= quantity 0) (error "an empty line in order" quantity))
        ((> quantity (limit)) (raise (make-shortage (- quantity (limit)))))
        ((= 0 (modulo quantity 10)) (raise-continuable quantity))
        (else (* quantity 3))))

(define (total order lines)
  (if (= lines 0)
      0
      (let ((first (price (modulo (* order (+ lines 6)) 113))))
        (+ first (total order (- lines 1))))))

(define (with-discounts thunk)
  (with-exception-handler (lambda (raised) (if (number? raised) (* raised 2) (raise raised)))
                          thunk))

(define (process order)
  (guard (e ((error-object? e) (length (error-object-irritants e))))
    (guard (e ((shortage? e) (- (shortage-missing e))))
      (parameterize ((limit (+ 95 (modulo order 16))))
        (in-transaction (lambda () (with-discounts (lambda () (total order 6)))))))))

(write (do ((order 0 (+ order 1)) (sum 0 (+ sum (process order)))) ((= order 350000) sum)))
(newline)
(write transactions)
(newline)
