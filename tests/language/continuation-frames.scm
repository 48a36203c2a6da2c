;;; Continuations keep frames of every size whole. Native code moves a lone small frame itself, and
;;; leaves the rest to the run time, so the sizes here lie on both sides of each of its limits.
(import (scheme base) (scheme eval) (tests check))

(define (numbers-below count)
  (do ((n (- count 1) (- n 1)) (numbers '() (cons n numbers))) ((< n 0) numbers)))

(define (names prefix count)
  (map (lambda (n) (string->symbol (string-append prefix (number->string n))))
       (numbers-below count)))

(define (bindings names)
  (map (lambda (name n) `(,name (vector-ref source ,n))) names (numbers-below (length names))))

;; A procedure whose frame holds `waiting` values while it captures, with `passing` more that go
;; through the capture to its receiver.
(define (capturer waiting passing)
  (let ((outer (names "w" waiting)) (inner (names "p" passing)))
    (eval `(lambda (source receive)
             (let ,(bindings outer)
               (let ((result (let ,(bindings inner)
                               (call/cc (lambda (k) (receive k (list ,@inner)))))))
                 (list result ,@outer))))
          (environment '(scheme base)))))

(define source (list->vector (map list (numbers-below 100))))

;; What the procedure gives when its receiver returns, and then on two re-entries.
(define (three-results capture)
  (let ((again #f) (results '()))
    (let ((result
           (call/cc
            (lambda (below)
              (set! again below)
              (capture source (lambda (k passed) (set! again k) passed))))))
      (set! results (cons result results))
      (if (< (length results) 3)
          (again (length results))
          (reverse results)))))

(for-each
 (lambda (waiting)
   (for-each
    (lambda (passing)
      (let ((kept (vector->list source 0 waiting)))
        (check (three-results (capturer waiting passing))
               (list (cons (vector->list source 0 passing) kept) (cons 1 kept) (cons 2 kept)))))
    '(0 3 12 20)))
 '(0 1 2 3 61 62 63 64 65 100))

(check-done)
