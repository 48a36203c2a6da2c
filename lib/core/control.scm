;;; Calls, continuations and dynamic-wind.
;;;
;;; Multiple values travel as one object, so a plain variable can hold whatever a call returns.
;;;
;;; The dynamic state is a chain of extents: see src/runtime/extent.h. A primitive that enters one
;;; or moves frames acts on the continuation of the procedure that it is written in. So such a
;;; procedure is never inlined, and one that has moved frames carries on by tail calls alone.

;;; Calls

;; A list of up to as many items as there are marks is passed with no call of C.
(define-syntax %apply-short
  (syntax-rules ()
    ((_ (procedure argument ...) rest () otherwise)
     (if (null? rest) (procedure argument ...) otherwise))
    ((_ (procedure argument ...) rest (mark . marks) otherwise)
     (cond ((pair? rest)
            (let ((item (car rest)) (more (cdr rest)))
              (%apply-short (procedure argument ... item) more marks otherwise)))
           ((null? rest) (procedure argument ...))
           (else otherwise)))))

(define apply
  (case-lambda
    ((procedure arguments)
     (%declare (tail-calls procedure))
     (%apply-short (procedure) arguments (* * *) (%apply procedure arguments)))
    ((procedure first arguments)
     (%apply-short (procedure first) arguments (* * *) (%apply procedure (cons first arguments))))
    ((procedure first . more) (%apply procedure (%cons* first more)))))

(define (%cons* first more)
  (if (null? more)
      first
      (cons first (%cons* (car more) (cdr more)))))

(define (call-with-values producer consumer)
  (%declare passes-values (awaits producer) (tail-calls consumer))
  (apply consumer (%values-for consumer (producer))))

;; A primitive such as + or <, when it is a value and gets more than two arguments.
(define (%reduce operation a b more)
  (if (null? more)
      (operation a b)
      (%reduce operation (operation a b) (car more) (cdr more))))

(define (%chain in-order? a b more)
  (let loop ((holds (in-order? a b)) (previous b) (more more))
    (if (null? more)
        holds
        (loop (and (in-order? previous (car more)) holds) (car more) (cdr more)))))

;;; Extents

(define-syntax %check-procedures
  (syntax-rules ()
    ((_ who x ...)
     (begin (unless (procedure? x) (%fail who "a procedure" x)) ...))))

;; (%enter! role ... tag datum)
(define-syntax %enter!
  (syntax-rules (handler: winder: prompt:)
    ((_ tag datum) (%enter-extent! tag datum #f #f #f))
    ((_ handler: tag datum) (%enter-extent! tag datum #t #f #f))
    ((_ winder: tag datum) (%enter-extent! tag datum #f #t #f))
    ((_ prompt: tag datum) (%enter-extent! tag datum #f #f #t))
    ((_ handler: prompt: tag datum) (%enter-extent! tag datum #t #f #t))))

(define (%leave-extent!)
  (%set-extent! (%extent-outer (%extent))))

;; The datum of a winder is (before . after), and is what identifies it.
(define (dynamic-wind before thunk after)
  (%declare (awaits before thunk after))
  (define (enter)
    (%enter! winder: 'winder (cons before after))
    (thunk))
  (%check-procedures 'dynamic-wind before thunk after)
  (before)
  (let ((result (enter)))
    (%leave-extent!)
    (after)
    result))

(define (%has-winder-inside? extent)
  (not (eq? (%extent-winder (%extent)) (%extent-winder extent))))

;; Leaves the current extent, which is a winder, on the way to `target`. Gives the target, or its
;; copy if the after thunk has been captured and has returned into one.
(define (%leave-winder! target)
  (let ((winder (%extent)))
    (%leave-extent!)
    ((cdr (%extent-datum winder)))
    (if (eq? (%extent) (%extent-outer winder))
        target
        (or (%find-copy target)
            (error "an after thunk has returned outside the extent that was being jumped to")))))

;; The tag of a prompt says which it is. A tag that is a procedure is shared by many handlers.
(define (%find-copy original)
  (let ((tag (%extent-tag original)) (datum (%extent-datum original)))
    (let search ((extent (%extent)))
      (cond ((not extent) #f)
            ((and (eq? (%extent-tag extent) tag)
                  (cond ((procedure? tag) (eq? (%extent-datum extent) datum))
                        ((eq? tag 'marks) (eq? (%landing extent) (%landing original)))
                        (else #t)))
             extent)
            (else (search (%extent-outer extent)))))))

;; Runs the after thunks inside an extent, each in its own continuation. Then gives it to `proceed`.
(define (%unwind target proceed)
  (if (%has-winder-inside? target)
      (begin
        (%cut! (%extent-winder (%extent)))
        (%unwind (%leave-winder! target) proceed))
      (proceed target)))

(define (%unwind-all proceed)
  (%unwind (%extent-root (%extent)) proceed))

(define exit
  (case-lambda
    (() (exit #t))
    ((status)
     (%declare exits)
     (%unwind-all (lambda (root) (%exit status))))))

;;; Continuations

;; The outer procedure inlines, so a receiver that is a lambda needs no closure, and nor does a
;; continuation that is only called.
(define (call-with-current-continuation receiver)
  (%declare captures (tail-calls receiver))
  (define (capture needs-landing?)
    (let ((extent (%extent)))
      (if (and (%extent-prompt extent) needs-landing?)
          (%with-landing (lambda () (capture #f)))
          (let ((frames (%capture)))
            (define continuation
              (case-lambda
                ((result) (%throw frames extent result))
                (results (%throw frames extent (apply values results)))))
            (receiver continuation)))))
  (capture #t))

(define call/cc call-with-current-continuation)

;; The frames inside a prompt may be copied to another place, and an early exit among them must
;; then lead to the copy. So there call/cc marks its frame with a landing, which copies keep.
(define (%landing extent)
  (assq %landing (%extent-datum extent)))

(define (%with-landing thunk)
  (if (and (%has-marks-at? (%extent) (%position)) (%landing (%extent)))
      (thunk)
      (%with-mark %landing #t thunk)))

(define-syntax %throw
  (syntax-rules ()
    ((_ frames extent expression)
     (let ((result expression))
       (if (eq? extent (%extent))
           (begin (%reinstate frames) result)
           (%throw-far frames extent result))))))

(define (%throw-far frames extent result)
  (let ((copy (and (%extent-prompt extent) (%find-copy extent))))
    (cond (copy (%unwind copy (lambda (copy) (%cut! copy) result)))
          ((and (eq? (%extent-root extent) (%extent-root (%extent)))
                (not (%has-winder-inside? extent)))
           (%set-extent! extent)
           (%reinstate frames)
           result)
          (else (%travel frames extent (lambda () result))))))

;; Calls a thunk in another continuation. If that waits for a nested run, the call is made again
;; once the run has ended.
(define (%travel frames extent thunk)
  (case (or (eq? (%extent-root extent) (%extent-root (%extent)))
            (%extent-datum (%extent-root extent)))
    ((#t) (%rewind frames extent (%extent-winder extent) '() thunk))
    ((#f) (error "cannot re-enter a call from C that has already returned"))
    (else (%unwind-all (lambda (root) (%end-escaping (list %travel frames extent thunk)))))))

;; Leaves the winders that `there` is not in. `entering` has those that it has been found to be
;; inside of, the outermost first.
(define (%rewind frames extent there entering thunk)
  (let ((here (%extent-winder (%extent))))
    (cond ((eq? (and here (%extent-datum here)) (and there (%extent-datum there)))
           (%wind-in frames extent entering thunk))
          ((and here (or (not there) (>= (%extent-weight here) (%extent-weight there))))
           (%cut! here)
           (%leave-winder! (%extent-root here))
           (%rewind frames extent there entering thunk))
          (else
           (%rewind frames extent (%extent-winder (%extent-outer there)) (cons there entering)
                    thunk)))))

(define (%wind-in frames extent entering thunk)
  (if (null? entering)
      (begin
        (%set-extent! extent)
        (%reinstate frames)
        (thunk))
      (let ((winder (car entering)))
        (%locate! extent frames)
        (%set-extent! (%extent-outer winder))
        (%reinstate (%extent-frames winder))
        ((car (%extent-datum winder)))
        (%wind-in frames extent (cdr entering) thunk))))
