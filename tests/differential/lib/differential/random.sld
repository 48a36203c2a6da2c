;;; Seeded random choices, from the Lehmer generator of Park and Miller.

(define-library (differential random)
  (export seed! random between chance? pick one-of tabulate)
  (import (scheme base))
  (begin
    (define modulus 2147483647)
    (define state 1)

    ;; The cube keeps the sequences of neighbouring seeds from being multiples of each other.
    (define (seed! seed)
      (set! state (+ 1 (modulo (expt (+ seed 1234567) 3) (- modulus 1)))))

    (define (random limit)
      (set! state (modulo (* state 48271) modulus))
      (quotient (* state limit) modulus))

    (define (between low high)
      (+ low (random (+ (- high low) 1))))

    (define (chance? percent)
      (< (random 100) percent))

    (define (pick items)
      (list-ref items (random (length items))))

    ;; Evaluates just one of the expressions.
    (define-syntax one-of
      (syntax-rules ()
        ((_ expression ...) ((pick (list (lambda () expression) ...))))))

    (define (tabulate count make)
      (if (= count 0)
          '()
          (let ((first (make)))
            (cons first (tabulate (- count 1) make)))))))
