;;; Exceptions.
;;;
;;; The datum of a handler's extent is its procedure. One with the tag `handler` is called where the
;;; object was raised. Any other tag is a procedure of the extent and the object, which sends a
;;; message to the extent's frame, and the handler is called from there.

(define (with-exception-handler handler thunk)
  (%declare (awaits handler thunk))
  (define (enter)
    (%enter! handler: 'handler handler)
    (thunk))
  (%check-procedures 'with-exception-handler handler thunk)
  (let ((result (enter)))
    (%leave-extent!)
    result))

;; Calls a thunk with the current handler, if there is one, out of use.
(define (%past-handler thunk)
  (define (enter)
    (let ((handler (%extent-handler (%extent))))
      (%skip-handler! (%enter! 'past-handler (and handler (%extent-datum handler))))
      (thunk)))
  (let ((result (enter)))
    (%leave-extent!)
    result))

;; A copy of the extent may be somewhere that has another handler, and leaves that alone.
(define (%skip-handler! extent)
  (let ((handler (%extent-handler extent)))
    (when (and handler (eq? (%extent-datum handler) (%extent-datum extent)))
      (%extent-set-handler! extent (%extent-handler (%extent-outer handler))))))

;; Ends the run, or the thread, whose root's tag says how. The backtrace is taken before the winders
;; can disturb the stack.
(define (%abandon raised)
  (let ((backtrace (%backtrace-of raised)) (debugger (%debugger)))
    (when debugger
      (debugger raised backtrace))
    (%unwind-all (lambda (root)
                   (if (%extent-tag root)
                       ((%extent-tag root) raised backtrace)
                       (%end-uncaught raised backtrace))))))

(define (raise-continuable raised)
  (%note-raise raised)
  (let ((handler (%extent-handler (%extent))))
    (if handler
        (let ((tag (%extent-tag handler)))
          (if (procedure? tag)
              (tag handler raised)
              (%past-handler (lambda () ((%extent-datum handler) raised)))))
        (%abandon raised))))

(define (raise raised)
  (%declare raises)
  (raise-continuable raised)
  (%past-handler (lambda () (raise (%handler-returned raised)))))

(define (error message . irritants)
  (%declare raises)
  (raise (%make-error message irritants)))

;;; Guards

;; A message is two values for the frame of an extent. That frame knows it by getting the extent
;; itself as a result, which no body can give.
(define (%send target first second)
  (if (%has-winder-inside? target)
      (%unwind target (lambda (target) (%send target first second)))
      (begin
        (%cut! target)
        (%post target first second))))

;; The code of such a frame, which gives a message to the extent's datum unless told otherwise.
(define-syntax %receive
  (syntax-rules ()
    ((_ call) (%receive call (lambda (datum first second) (datum first second))))
    ((_ call act)
     (let* ((result call) (extent (%extent)))
       (%set-extent! (%extent-outer extent))
       (if (eq? result extent)
           (let* ((first (%first-posted)) (second (%second-posted)))
             (act (%extent-datum extent) first second))
           result)))))

;; `catch` is one of the two procedures below.
(define (%guard body clauses catch)
  (%declare form (awaits body) (tail-calls clauses))
  (define (enter)
    (%enter! handler: catch clauses)
    (body))
  (%receive (enter)))

(define (%catch guard raised)
  (%note-catch (%extent-datum guard) raised)
  (%send guard raised #f))

;; Adds a thunk that goes back to where the object was raised, and raises it again. When a limit
;; has been passed, that place is gone.
(define (%catch-or-pass guard raised)
  (%note-catch (%extent-datum guard) raised)
  (if (%exhaustion? raised)
      (%send guard raised (lambda () (raise raised)))
      (let ((frames (%capture)) (extent (%extent)))
        (define (raise-again)
          (%past-handler (lambda () (raise-continuable raised))))
        (%send guard raised (lambda () (%travel frames extent raise-again))))))

;;; SRFI 248's guard, whose clauses get the continuation up to the guard, with the guard

(define (%with-unwind-handler body clauses)
  (%declare form (awaits body) (tail-calls clauses))
  (define (enter)
    (%enter! handler: prompt: %catch-and-take clauses)
    (body))
  (%receive (enter)))

;; Given this procedure, which programs cannot get at, the continuation says whether it is empty.
(define (%catch-and-take guard raised)
  (%take guard #t (frames pieces)
    (define clauses (%extent-datum (%extent)))
    (define (enter result)
      (%enter! handler: prompt: %catch-and-take clauses)
      (%resume frames pieces result))
    (define continuation
      (case-lambda
        ((result)
         (%declare resumes)
         (if (eq? result %catch-and-take) (%is-empty? frames pieces) (%receive (enter result))))
        (results (continuation (apply values results)))))
    (%post (%extent) raised continuation)))
