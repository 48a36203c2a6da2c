;;; Loops over sequences that have indices. (measure who sequence) checks the type of one, and gives
;;; its length.

;; Defines a procedure whose last parameters are sequences. In its body, `count` is the length of
;; the shortest, and (call f argument ... index) gives f those arguments and then their elements.
(define-syntax define-across
  (syntax-rules ()
    ((_ measure ref (name parameter ... items) count call body)
     (define name
       (case-lambda
         ((parameter ... items)
          (let ((count (measure 'name items)))
            (let-syntax ((call (syntax-rules ::: ()
                                 ((_ f x ::: i) (f x ::: (ref items i))))))
              body)))
         ((parameter ... items other)
          (let ((count (min (measure 'name items) (measure 'name other))))
            (let-syntax ((call (syntax-rules ::: ()
                                 ((_ f x ::: i) (f x ::: (ref items i) (ref other i))))))
              body)))
         ((parameter ... items . more)
          (let* ((all (cons items more))
                 (count (%shortest 'name measure all)))
            (let-syntax ((call (syntax-rules ::: ()
                                 ((_ f x ::: i)
                                  (apply f x ::: (map (lambda (each) (ref each i)) all))))))
              body))))))))

(define-syntax first-index
  (syntax-rules ()
    ((_ (i count) test)
     (let loop ((i 0))
       (and (< i count) (if test i (loop (+ i 1))))))))

(define-syntax last-index
  (syntax-rules ()
    ((_ (i count) test)
     (let loop ((i (- count 1)))
       (and (>= i 0) (if test i (loop (- i 1))))))))

;; In these two, the last test is in tail position.
(define-syntax any-index
  (syntax-rules ()
    ((_ (i count) test)
     (and (> count 0)
          (let loop ((i 0))
            (if (= (+ i 1) count) test (or test (loop (+ i 1)))))))))

(define-syntax every-index
  (syntax-rules ()
    ((_ (i count) test)
     (or (= count 0)
         (let loop ((i 0))
           (if (= (+ i 1) count) test (and test (loop (+ i 1)))))))))

;; Copies of the parts that a list names, as a sequence, a start and an end for each.
(define (subsequences who measure copy arguments)
  (unless (zero? (remainder (length arguments) 3))
    (%fail who "a start and an end after each vector" arguments))
  (let loop ((rest arguments))
    (if (null? rest)
        '()
        (let-values (((start end more) (take-range who (measure who (car rest)) (cdr rest))))
          (cons (copy (car rest) start end) (loop more))))))
