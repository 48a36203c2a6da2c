;;; Floats: eight bodies under gravity, held in records.
(import (scheme base) (scheme inexact) (scheme write))

(define-record-type body (make-body mass x y z vx vy vz) body?
  (mass mass)
  (x x set-x!) (y y set-y!) (z z set-z!)
  (vx vx set-vx!) (vy vy set-vy!) (vz vz set-vz!))

(define (planet n)
  (let* ((radius (+ 0.5 (* 0.75 n)))
         (speed (/ (sqrt radius))))
    (if (even? n)
        (make-body (* n 1e-5) radius 0.0 (* n 0.01) 0.0 speed 0.0)
        (make-body (* n 1e-5) 0.0 radius (* n -0.01) (- speed) 0.0 0.0))))

(define bodies (cons (make-body 1.0 0.0 0.0 0.0 0.0 0.0 0.0) (map planet '(1 2 3 4 5 6 7))))

(define (for-each-pair visit items)
  (unless (null? items)
    (for-each (lambda (other) (visit (car items) other)) (cdr items))
    (for-each-pair visit (cdr items))))

(define (push! body scale dx dy dz)
  (set-vx! body (+ (vx body) (* scale dx)))
  (set-vy! body (+ (vy body) (* scale dy)))
  (set-vz! body (+ (vz body) (* scale dz))))

(define (step! dt)
  (for-each-pair (lambda (a b)
                   (let* ((dx (- (x b) (x a))) (dy (- (y b) (y a))) (dz (- (z b) (z a)))
                          (squared (+ (* dx dx) (* dy dy) (* dz dz)))
                          (pull (/ dt (* squared (sqrt squared)))))
                     (push! a (* pull (mass b)) dx dy dz)
                     (push! b (- (* pull (mass a))) dx dy dz)))
                 bodies)
  (for-each (lambda (body)
              (set-x! body (+ (x body) (* dt (vx body))))
              (set-y! body (+ (y body) (* dt (vy body))))
              (set-z! body (+ (z body) (* dt (vz body)))))
            bodies))

(do ((i 0 (+ i 1))) ((= i 80000))
  (step! 0.001))
(write (map (lambda (body) (exact (round (* 1e4 (x body))))) bodies))
(newline)
