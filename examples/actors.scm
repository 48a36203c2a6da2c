;;; Actors that send messages by tail call.
;;;
;;; An actor is a closure, and sending is calling. No actor ever returns to its sender: it says who
;;; should hear the answer. Since every send is a tail call, a conversation of any length runs in
;;; one frame.
(import (scheme base) (scheme write))

(define (send actor . message)
  (apply actor message))

(define (make-account balance)
  (lambda (request amount customer)
    (case request
      ((deposit)
       (set! balance (+ balance amount))
       (send customer 'done balance))
      ((withdraw)
       (cond ((> amount balance) (send customer 'refused balance))
             (else (set! balance (- balance amount))
                   (send customer 'done balance)))))))

;; Moves `amount` from one account to the other, again and again until it is refused.
(define (make-standing-order from to amount customer)
  (define payments 0)
  (define (after-withdrawal outcome balance)
    (if (eq? outcome 'done)
        (send to 'deposit amount after-deposit)
        (send customer payments balance)))
  (define (after-deposit outcome balance)
    (set! payments (+ payments 1))
    (send start))
  (define (start)
    (send from 'withdraw amount after-withdrawal))
  start)

(define wages (make-account 10000))
(define savings (make-account 0))

(define (say . words)
  (for-each display words)
  (newline))

(define (owner payments left)
  (say payments " payments made, " left " left") ; out: 1428 payments made, 4 left
  (send savings 'deposit 0
        (lambda (outcome balance)
          (say balance " saved")))) ; out: 9996 saved

(send (make-standing-order wages savings 7 owner))
