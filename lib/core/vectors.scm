;;; Mapping over vectors, and the loops that lib/core/strings.scm shares.

;;; Loops over indices

(define-syntax %for-indices
  (syntax-rules ()
    ((_ (index count) expression)
     (let ((end count))
       (let loop ((index 0))
         (when (< index end)
           expression
           (loop (+ index 1))))))))

;; The values of the expression, last first. Nothing is mutated, so a continuation that re-enters
;; the loop cannot disturb an earlier result, nor be disturbed by changes to one.
(define-syntax %collect-reversed
  (syntax-rules ()
    ((_ (index count) expression)
     (let ((end count))
       (let loop ((index 0) (results '()))
         (if (< index end)
             (let ((result expression))
               (loop (+ index 1) (cons result results)))
             results))))))

;; The least that (measure who sequence) gives for any of the sequences.
(define (%shortest who measure sequences)
  (let loop ((rest (cdr sequences)) (least (measure who (car sequences))))
    (if (pair? rest)
        (loop (cdr rest) (min least (measure who (car rest))))
        least)))

;;; Vectors

(define (%measure-vector who x)
  (if (vector? x) (vector-length x) (%fail who "a vector" x)))

(define (%vector-column vectors index)
  (map (lambda (items) (vector-ref items index)) vectors))

(define vector-map
  (case-lambda
    ((f items)
     (let ((count (%measure-vector 'vector-map items)))
       (%vector-map (%collect-reversed (i count) (f (vector-ref items i)))
                    count)))
    ((f lefts rights)
     (let ((count (min (%measure-vector 'vector-map lefts) (%measure-vector 'vector-map rights))))
       (%vector-map (%collect-reversed (i count) (f (vector-ref lefts i) (vector-ref rights i)))
                    count)))
    ((f items . more) (%map-vectors f (cons items more)))))

(define (%map-vectors f vectors)
  (let ((count (%shortest 'vector-map %measure-vector vectors)))
    (%vector-map (%collect-reversed (i count) (apply f (%vector-column vectors i)))
                 count)))

(define vector-for-each
  (case-lambda
    ((f items)
     (%for-indices (i (%measure-vector 'vector-for-each items))
       (f (vector-ref items i))))
    ((f lefts rights)
     (%for-indices (i (min (%measure-vector 'vector-for-each lefts)
                           (%measure-vector 'vector-for-each rights)))
       (f (vector-ref lefts i) (vector-ref rights i))))
    ((f items . more) (%for-each-vectors f (cons items more)))))

(define (%for-each-vectors f vectors)
  (%for-indices (i (%shortest 'vector-for-each %measure-vector vectors))
    (apply f (%vector-column vectors i))))
