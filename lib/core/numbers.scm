;;; The numeric procedures that give two results, or that loop on numbers of any size.
;;; The rest are primitives, in src/builtins/number.

(define (%check-division who n d)
  (cond ((not (integer? n)) (%fail who "an integer" n))
        ((not (integer? d)) (%fail who "an integer" d))
        ((zero? d) (%fail who "a divisor other than zero" d))))

;; Multiplying back is cheaper than dividing again, but an inexact quotient may have been rounded.
(define (floor/ n d)
  (%check-division 'floor/ n d)
  (let ((q (floor-quotient n d)))
    (values q (if (exact-integer? q) (- n (* q d)) (floor-remainder n d)))))

(define (truncate/ n d)
  (%check-division 'truncate/ n d)
  (let ((q (truncate-quotient n d)))
    (values q (if (exact-integer? q) (- n (* q d)) (truncate-remainder n d)))))

(define (exact-integer-sqrt k)
  (if (and (exact-integer? k) (>= k 0))
      (let ((root (%integer-sqrt k)))
        (values root (- k (* root root))))
      (%fail 'exact-integer-sqrt "a non-negative exact integer" k)))

;; The simplest rational from low to high, both exact and positive. It follows their continued
;; fractions until they part. The interval is a/b to c/d, and the last two convergents are p/q
;; and p0/q0.
(define (%simplest-between low high)
  (let loop ((a (numerator low)) (b (denominator low))
             (c (numerator high)) (d (denominator high))
             (p 1) (q 0) (p0 0) (q0 1))
    (let* ((term (quotient a b))
           (low-rest (- a (* term b)))
           (high-rest (- c (* term d))))
      (if (or (zero? low-rest) (>= high-rest d))
          (let ((last (if (zero? low-rest) term (+ term 1))))
            (/ (+ (* last p) p0) (+ (* last q) q0)))
          (loop d high-rest b low-rest (+ (* term p) p0) (+ (* term q) q0) p q)))))

(define (rationalize x y)
  (cond ((not (real? x)) (%fail 'rationalize "a real number" x))
        ((not (real? y)) (%fail 'rationalize "a real number" y))
        ((and (exact? x) (exact? y))
         (let ((low (- x (abs y))) (high (+ x (abs y))))
           (cond ((positive? low) (%simplest-between low high))
                 ((negative? high) (- (%simplest-between (- high) (- low))))
                 (else 0))))
        ((or (nan? x) (nan? y)) +nan.0)
        ((infinite? y) (if (infinite? x) +nan.0 0.0))
        ((infinite? x) x)
        (else (inexact (rationalize (exact x) (exact y))))))
