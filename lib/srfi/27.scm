;;; Sources of random bits. A source keeps one state for life, and changes it in place.

(define-record-type <random-source>
  (wrap-state %state)
  random-source?
  (%state source-state))

(define (state-of who source)
  (expect who random-source? "a random source" source)
  (source-state source))

(define (numbered-state i j)
  (%random-state (string->utf8 (string-append (number->string i 16) " " (number->string j 16)))))

(define (make-random-source)
  (wrap-state (%random-state (bytevector))))

(define default-random-source (make-random-source))

(define (random-source-state-ref source)
  (bytevector-copy (state-of 'random-source-state-ref source)))

(define (random-source-state-set! source saved)
  (let* ((state (state-of 'random-source-state-set! source))
         (size (bytevector-length state)))
    (unless (and (bytevector? saved)
                 (= (bytevector-length saved) size)
                 (not (equal? saved (make-bytevector size 0))))
      (%fail 'random-source-state-set! "a state from random-source-state-ref" saved))
    (bytevector-copy! state 0 saved)))

(define (random-source-randomize! source)
  (bytevector-copy! (state-of 'random-source-randomize! source) 0 (%unpredictable-state)))

(define (random-source-pseudo-randomize! source i j)
  (expect-natural 'random-source-pseudo-randomize! i)
  (expect-natural 'random-source-pseudo-randomize! j)
  (bytevector-copy! (state-of 'random-source-pseudo-randomize! source) 0 (numbered-state i j)))

(define (draw-integer state limit)
  (if (and (exact-integer? limit) (> limit 0))
      (random-below state limit)
      (%fail 'random-integer "a positive exact integer" limit)))

(define (random-integer limit)
  (draw-integer (source-state default-random-source) limit))

(define (random-real)
  (%random-fraction (source-state default-random-source)))

(define (random-source-make-integers source)
  (let ((state (state-of 'random-source-make-integers source)))
    (lambda (limit) (draw-integer state limit))))

(define-optional (random-source-make-reals source (unit 0.5))
  (let ((state (state-of 'random-source-make-reals source)))
    (unless (and (real? unit) (< 0 unit 1))
      (%fail 'random-source-make-reals "a unit between 0 and 1" unit))
    (if (and (inexact? unit) (>= unit (expt 2.0 -53)))
        (lambda () (%random-fraction state))
        (let ((steps (ceiling (/ (exact unit)))))
          (define (draw)
            (let* ((fraction (/ (+ 1 (random-below state (- steps 1))) steps))
                   (result (if (exact? unit) fraction (inexact fraction))))
              (if (< 0 result 1) result (draw))))
          draw))))
