;;; Constants at the edges of Ringtail's representations.
;;;
;;; A program draws most of its integers from around a few powers of two, so that its arguments
;;; often equal, or just miss, the constants that it compares them with.

(define-library (differential constants)
  (export choose-palette! floats-allowed? integer-constant float-constant real-constant divisor
          char-constant)
  (import (scheme base) (differential random))
  (begin
    ;; Bytes, immediates of 32 bits with and without a tag, exact doubles, fixnums and words.
    (define edges '(7 8 16 27 28 28 29 30 31 32 48 52 53 53 54 57 59 60 60 60 60 61 63 64))

    (define palette '())
    (define floats? #t)
    (define (floats-allowed?) floats?)

    (define (choose-palette! with-floats?)
      (set! floats? with-floats?)
      (set! palette (tabulate 2 (lambda () (expt 2 (pick edges))))))

    (define (signed x)
      (if (chance? 35) (- x) x))

    (define (integer-constant)
      (cond ((chance? 60) (signed (random 5)))
            ((chance? 70) (+ (signed (pick palette)) (between -2 2)))
            (else (signed (random (expt 2 (between 3 62)))))))

    (define (divisor)
      (one-of (between 1 12)
              (pick '(-1 -2 -7 4 256 641 1000 1000000007))
              (expt 2 (random 61))
              (+ (pick palette) (between -1 1))
              (+ 1 (random (expt 2 (between 4 60))))))

    ;; Doubles are immediates from 2^-127 up to 2^129, and again near zero and infinity.
    (define (float-constant)
      (signed
       (one-of (pick '(0. 0. .5 1. 1.5 2. 2.5 .1 3.25))
               (/ (random 1000) 8.)
               (inexact (integer-constant))
               (* (expt 2. (pick '(-128 -127 -126 -64 64 128 129 130 -895 -896 896 897)))
                  (pick '(1. .9999999999999999 1.0000000000000002)))
               (if (chance? 30) (pick '(+inf.0 +nan.0 5e-324 1.7976931348623157e308 1e200)) .75))))

    (define (real-constant)
      (cond ((chance? 4) (/ (integer-constant) (divisor)))
            ((and floats? (chance? 55)) (float-constant))
            (else (integer-constant))))

    (define (char-constant)
      (integer->char (pick '(0 48 65 97 97 122 127 128 255 256 955 #xd7ff #xe000 #x10ffff))))))
