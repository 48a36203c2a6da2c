;;; The small SRFIs, and what holds for all of them.

(import (scheme base) (scheme eval)
        (srfi 2) (srfi 8) (srfi 26) (srfi 27) (srfi 28) (srfi 39) (srfi 111) (srfi 145)
        (tests check))

(check (list (and-let* ()) (and-let* () 1 2) (and-let* ((x 1) ((odd? x)) x (y (+ x 1))) (list x y))
             (and-let* ((x #f)) (car x)) (and-let* ((x 3))))
       '(#t 2 (1 2) #f 3))
(check (receive (a . rest) (values 1 2) (list a rest)) '(1 (2)))
(check (list ((cut list 1 <> 3 <...>) 2 4 5) ((cut <> 1) -) ((cute list))) '((1 2 3 4 5) -1 ()))
(check (let* ((n 1) (late (cut list n)) (early (cute list n))) (set! n 2) (list (late) (early)))
       '((2) (1)))
(check (format "~a ~s~~~%" "a" "b") "a \"b\"~\n")
(check-error (format "~a") "format: expected a value for each")
(check-error (format "50~") "format: expected a, s, % or ~")
(check (let ((b (box 1))) (set-box! b 2) (list (box? b) (box? 1) (unbox b))) '(#t #f 2))
(check (assume 5 (error "evaluated")) 5)
(check-error (assume (odd? 2) "why") "(odd? 2) \"why\"")
(check (let ((p (make-parameter 1 -)))
         (p 2)
         (let ((inner (parameterize ((p 3)) (p 4) (p))))
           (list inner (p))))
       '(-4 -2))

;;; Random numbers

(define (draws source limit count)
  (let ((draw (random-source-make-integers source)))
    (vector-map (lambda (ignored) (draw limit)) (make-vector count))))

(define (numbered i j)
  (let ((source (make-random-source)))
    (random-source-pseudo-randomize! source i j)
    (draws source (expt 10 30) 2)))

(check (draws (make-random-source) 1000 5) (draws (make-random-source) 1000 5))
(check (list (equal? (numbered 1 2) (numbered 1 2)) (equal? (numbered 1 2) (numbered 2 1)))
       '(#t #f))
(check (let* ((source (make-random-source)) (state (random-source-state-ref source)))
         (random-source-randomize! source)
         (let ((other (draws source (expt 10 30) 1)))
           (random-source-state-set! source state)
           (map (cute equal? <> (draws (make-random-source) (expt 10 30) 1))
                (list other (draws source (expt 10 30) 1)))))
       '(#f #t))
(for-each (lambda (unit)
            (let ((counts (make-vector 3 0)))
              (vector-for-each (lambda (n)
                                 (let ((i (quotient n unit)))
                                   (vector-set! counts i (+ (vector-ref counts i) 1))))
                               (draws default-random-source (* 3 unit) 600))
              (check (vector-map (cut < 150 <> 250) counts) '#(#t #t #t))))
          (list 1 (expt 2 70)))
(check (list (random-integer 1) (< 0 (random-real) 1)
             ((random-source-make-reals default-random-source 1/2))
             (inexact? ((random-source-make-reals default-random-source 1e-30))))
       '(0 #t 1/2 #t))
(check-error (random-integer 0) "random-integer: expected a positive exact integer")
(check-error (random-source-state-set! default-random-source (bytevector)) "expected a state")

;;; Together

(define numbers '(1 2 6 8 9 11 13 14 16 23 26 27 28 39 41 60 64 69 87 98 111 125 128 132 133 145
                  151 158 193))

(for-each (lambda (n)
            (let ((feature (string->symbol (format "srfi-~a" n))))
              (check (eval `(cond-expand ((and ,feature (library (srfi ,n))) ,n) (else #f))
                           (environment '(scheme base)))
                     n)))
          numbers)

;; Only SRFI 69 and SRFI 125 disagree about a name.
(check (eval '(fold + 0 (vector->list (vector-map (cut string-index <> #\b) '#("ab" "aab"))))
             (apply environment '(scheme base)
                    (map (lambda (n) (if (= n 69) '(only (srfi 69) hash) (list 'srfi n))) numbers)))
       3)
(check-error (environment '(srfi private table)) "for the built-in libraries alone")
(check-error (eval 'nil (environment '(scheme base))) "nil")

(check-done)
