;;; The operations that can overflow. They are the standard ones, except under -D watch, where a
;;; result past 64 bits is an error.

(define-library (arithmetic)
  (export + - * quotient floor-quotient abs square exact arithmetic-shift)
  (cond-expand
   ((not watch) (import (scheme base) (ringtail c)))
   (else
    (import (only (scheme base) define lambda if and not let error exact-integer? <= null? car cdr)
            (prefix (scheme base) base:)
            (prefix (ringtail c) base:))
    (begin
      (define (narrow n)
        (if (and (exact-integer? n) (not (<= #x-8000000000000000 n #x7FFFFFFFFFFFFFFF)))
            (error "overflow" n)
            n))

      (define (watch operation)
        (lambda (first . rest)
          (if (null? rest)
              (narrow (operation first))
              (let next ((result first) (rest rest))
                (if (null? rest)
                    result
                    (next (narrow (operation result (car rest))) (cdr rest)))))))

      (define + (watch base:+))
      (define - (watch base:-))
      (define * (watch base:*))
      (define quotient (watch base:quotient))
      (define floor-quotient (watch base:floor-quotient))
      (define abs (watch base:abs))
      (define square (watch base:square))
      (define exact
        (watch (lambda (x) (if (base:integer? x) (base:exact x) (error "not whole" x)))))
      (define arithmetic-shift
        (watch (lambda (n count) (base:arithmetic-shift n (base:min count 64)))))))))
