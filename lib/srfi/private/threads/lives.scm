;;; The start and the end of a thread.
;;;
;;; An outcome is the result in a list, `terminated`, or a vector of a failure. That is a list of what
;;; was raised, its backtrace, a note of where the thread was started, and whether anyone knows yet.

(define (thread-outcome thread) (thread-waits thread))
(define (failure-of outcome) (and (vector? outcome) (vector-ref outcome 0)))
(define (note-join! failure) (set-car! (cdddr failure) #t))

(define (join-queue thread) (details-joiners (details-of thread)))

;; Threads that start with the same parameters have the same root.
(define last-root #f)

(define (new-thread thunk)
  (scheduling
    (install!)
    (unless (and last-root (eq? (%extent-parameters last-root) (%parameterization)))
      (set! last-root (%thread-root fail)))
    (let ((thread (make-thread-record 'new thunk last-root #f #f #f #f #f #f #f))
          (own-values (%inherit-values)))
      (unless (null? own-values)
        (set-details-own-values! (details-of thread) own-values))
      thread)))

;; Gives #f if it is not new.
(define (start! thread)
  (let ((origin (%thread-origin)))
    (scheduling
      (and (eq? (thread-state thread) 'new)
           (let ((newest (thread-older primordial)))
             (set-thread-origin! thread origin)
             (set-thread-older! thread newest)
             (set-thread-newer! thread primordial)
             (set-thread-newer! newest thread)
             (set-thread-older! primordial thread)
             (make-ready! thread)
             #t)))))

;; One that is ready stays among those, and is passed over when its turn comes.
(define (conclude! thread outcome)
  (unless (memq (thread-state thread) '(new ready running))
    (stop-waiting! thread))
  (when (thread-older thread)
    (set-thread-newer! (thread-older thread) (thread-newer thread))
    (set-thread-older! (thread-newer thread) (thread-older thread))
    (set-thread-older! thread #f)
    (set-thread-newer! thread #f))
  (set-thread-state! thread 'ended)
  (set-thread-waits! thread outcome)
  (set-thread-frames! thread #f)
  (set-thread-extent! thread #f)
  (set-thread-mailbox! thread #f)
  (let ((details (thread-details thread)))
    (when details
      (when (details-on-end details)
        ((details-on-end details) thread))
      (for-each (lambda (waiter) (wake! (waiter-thread waiter) #t))
                (queue->list (details-joiners details))))))

;; The end of the thread that began a run is the end of the program.
(define (end! thread outcome)
  (enter-scheduler!)
  (cond ((eq? (thread-state thread) 'ended) (leave-scheduler!))
        ((or (eq? thread primordial)
             (not (%extent-tag (%extent-root (if (eq? thread current)
                                                 (%extent)
                                                 (thread-extent thread))))))
         (%set-scheduling! #f)
         (%exit #t))
        (else
         (conclude! thread outcome)
         (if (eq? thread current) (run-next) (leave-scheduler!)))))

(define (finish result)
  (end! (current-thread) (list result)))

;; Nobody is expected to join an actor, so its error is reported at once, unless someone already
;; has. That of another thread is reported when the run ends, if it has not been joined by then.
(define (fail raised backtrace)
  (when (or (%thread-interrupt? raised) (eq? (current-thread) primordial))
    (%end-uncaught raised backtrace))
  (let ((failure (list raised backtrace (thread-origin current) #f)))
    (if (and (thread-mailbox current) (not (queue-first (join-queue current))))
        (%thread-report! failure)
        (scheduling (set-failures! (cons failure (unknown-failures (failures))))))
    (end! current (vector failure))))

(define (unknown-failures failures)
  (if (and (pair? failures) (cadddr (car failures)))
      (unknown-failures (cdr failures))
      failures))

;;; For the debugger, src/cli/debug/inspect.c.

(define numbered-threads '())
(define last-thread-number 0)

;; A vector for the running thread and the oldest thousand. Each keeps its number from one call to
;; the next.
(define (survey-threads)
  (define (numbered thread)
    (or (assq thread numbered-threads)
        (begin (set! last-thread-number (+ last-thread-number 1))
               (cons thread last-thread-number))))
  (define (describe entry)
    (let ((thread (car entry)))
      (vector (cdr entry)
              (details-name (details-of thread))
              (if (eq? thread current) 'running (thread-state thread))
              (thread-frames thread))))
  (let next ((thread primordial) (left 1000) (found '()))
    (let ((found (cons (numbered thread) found)) (newer (thread-newer thread)))
      (cond ((and (> left 1) (not (eq? newer primordial))) (next newer (- left 1) found))
            ((assq current found)
             (set! numbered-threads found)
             (map describe (reverse found)))
            (else (next current 0 found))))))
