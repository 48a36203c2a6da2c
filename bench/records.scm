;;; Records: a queueing simulation whose events wait in a leftist heap.
(import (scheme base) (scheme write))

(define-record-type heap (make-heap rank event left right) heap?
  (rank heap-rank) (event heap-event) (left heap-left) (right heap-right))
(define-record-type event (make-event time job desk) event?
  (time event-time) (job event-job) (desk event-desk))
(define-record-type job (make-job size visits) job?
  (size job-size) (visits job-visits set-job-visits!))
(define-record-type desk (make-desk speed free-at waited) desk?
  (speed desk-speed) (free-at desk-free-at set-desk-free-at!) (waited desk-waited set-desk-waited!))

(define (rank heap) (if heap (heap-rank heap) 0))

(define (join event a b)
  (if (< (rank a) (rank b))
      (make-heap (+ (rank a) 1) event b a)
      (make-heap (+ (rank b) 1) event a b)))

(define (meld a b)
  (cond ((not a) b)
        ((not b) a)
        ((<= (event-time (heap-event a)) (event-time (heap-event b)))
         (join (heap-event a) (heap-left a) (meld (heap-right a) b)))
        (else (join (heap-event b) (heap-left b) (meld a (heap-right b))))))

(define (schedule heap event) (meld heap (make-heap 1 event #f #f)))

(define desks
  (let ((desks (make-vector 61)))
    (do ((i 0 (+ i 1))) ((= i 61) desks)
      (vector-set! desks i (make-desk (+ 1 (modulo i 7)) 0 0)))))

;; Serves the event's job, and gives its arrival at the next desk.
(define (serve event)
  (let* ((job (event-job event))
         (desk (event-desk event))
         (start (max (event-time event) (desk-free-at desk)))
         (finish (+ start 1 (quotient (job-size job) (desk-speed desk)))))
    (set-desk-waited! desk (+ (desk-waited desk) (- start (event-time event))))
    (set-desk-free-at! desk finish)
    (set-job-visits! job (+ (job-visits job) 1))
    (make-event finish job (vector-ref desks (modulo (+ finish (job-visits job)) 61)))))

(define (simulate jobs steps)
  (let loop ((heap (do ((i 0 (+ i 1))
                        (heap #f (schedule heap (make-event i
                                                            (make-job (modulo (* i 37) 101) 0)
                                                            (vector-ref desks (modulo i 61))))))
                       ((= i jobs) heap)))
             (steps steps))
    (if (= steps 0)
        (event-time (heap-event heap))
        (loop (schedule (meld (heap-left heap) (heap-right heap)) (serve (heap-event heap)))
              (- steps 1)))))

(write (simulate 2000 2000000))
(newline)
(write (apply + (vector->list (vector-map desk-waited desks))))
(newline)
