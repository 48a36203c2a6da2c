;;; Calls every procedure that a library exports with wrong types, wrong counts and extreme values.
;;;
;;;   misuse.scm LIBRARY.sld [NAME...]
;;;
;;; Each call must give a value or raise a condition that does not blame Ringtail itself. Each name
;;; is printed before its calls, so the last line places a crash or a hang; given names, it tries
;;; only those, and prints every call. It writes files in the current folder.
;;;
;;; A run that has tried no procedure never passes. If the library is all syntax, its status is 77,
;;; for a test that does not apply.

(import (scheme base) (scheme complex) (scheme eval) (scheme file) (scheme process-context)
        (scheme read) (scheme write) (differential random))

(define definition (call-with-input-file (cadr (command-line)) read))
(define chosen (map string->symbol (cddr (command-line))))
(define library (environment `(prefix ,(cadr definition) tested:) '(scheme base)))
(define report (current-output-port))

(define (say . items)
  (for-each (lambda (item) (write item report) (write-char #\space report)) items)
  (newline report)
  (flush-output-port report))

(define (prefixed name)
  (string->symbol (string-append "tested:" (symbol->string name))))

(define (keep suits? items)
  (apply append (map (lambda (item) (if (suits? item) (list item) '())) items)))

(define exports
  (map (lambda (export) (if (pair? export) (list-ref export 2) export))
       (apply append (map cdr (keep (lambda (part) (eq? (car part) 'export)) (cddr definition))))))

;; When all is well, these end the process, slow it down for good, or use the network.
(define exempt '(exit emergency-exit nice make-client-socket make-server-socket make-listener))

(define (contains? text part)
  (let search ((start (- (string-length text) (string-length part))))
    (and (>= start 0)
         (or (and (char=? (string-ref text start) (string-ref part 0))
                  (string=? (substring text start (+ start (string-length part))) part))
             (search (- start 1))))))

(define (says? raised text)
  (and (error-object? raised)
       (string? (error-object-message raised))
       (contains? (error-object-message raised) text)))

;; Any other trouble with an export ends the run.
(define (syntax? name)
  (guard (raised ((says? raised "is syntax") #t))
    (eval (prefixed name) library)
    #f))

(define variables (keep (lambda (name) (not (syntax? name))) exports))

(define procedures
  (keep (lambda (name)
          (and (not (memq name exempt))
               (or (null? chosen) (memq name chosen))
               (procedure? (eval (prefixed name) library))))
        variables))

;;; Samples. Each is an expression, for messages, and a thunk that makes the value afresh.

(define-record-type thing (make-thing) thing?)

;; A caller may rightly go on for as long as a procedure lets it, so this one soon gives up.
(define (answering answer)
  (let ((calls 0))
    (lambda arguments
      (set! calls (+ calls 1))
      (if (> calls 50) (raise 'enough) answer))))

(define (closed port)
  (close-port port)
  port)

(define-syntax make-samples
  (syntax-rules ()
    ((_ expression ...) (list (cons 'expression (lambda () expression)) ...))))

;; What most procedures take, so that a call gets past its first few arguments.
(define ordinary
  (make-samples 0 1 3 (list 1 2 3) (vector 1 2 3) (string #\a #\b #\c) (bytevector 1 2 255) #\a
                (answering 1) (answering #f)))

(define (circular . items)
  (set-cdr! (list-tail items (- (length items) 1)) items)
  items)

(define samples
  (append ordinary
          (make-samples -1 256 #xd800 (- (expt 2 60) 1) (- (expt 2 60)) (expt 2 60) (- (expt 10 30))
                        1/3 2. -0. 1e308 -inf.0 +nan.0 (make-rectangular 1 2.5)
                        #t #f 'symbol #\x10ffff (eof-object) (if #f #f) (make-thing)
                        '() (cons 1 2) (list (cons 1 2) (list 3)) (list #\a "b")
                        (circular (cons 1 2))
                        (vector) (string) (string #\x3bb #\null)
                        (open-input-string "(a") (open-input-bytevector (bytevector 255))
                        (open-output-string) (open-output-bytevector)
                        (closed (open-input-string "a")) (closed (open-output-string)))))

;; Objects of the library's own types are found among the results, one for each way of printing.
(define own-samples '())
(define own-kinds '())

(define (adopt! result call)
  (unless (or (number? result) (boolean? result) (pair? result) (vector? result) (string? result)
              (procedure? result) (port? result) (bytevector? result) (char? result))
    (let* ((port (open-output-string))
           (text (begin (write result port) (get-output-string port)))
           (kind (substring text 0 (min (if (contains? text "#<") 10 4) (string-length text)))))
      (when (and (> (string-length text) 2) (char=? (string-ref text 0) #\#)
                 (not (member kind own-kinds)))
        (set! own-kinds (cons kind own-kinds))
        (set! own-samples (cons (cons call (lambda () result)) own-samples))))))

;;; Calls

(define calls 0)
(define faults 0)

;; Going a huge number of steps round a circular list is legitimate work, and so is waiting for a
;; time. To terminate the first thread is to exit.
(define (endless? call)
  (define (has-any? . arguments)
    (pair? (keep (lambda (argument) (member argument (cdr call))) arguments)))
  (define (has-huge?) (has-any? '(- (expt 2 60) 1) '(expt 2 60)))
  (case (car call)
    ((thread-sleep! thread-join! mutex-lock! mutex-unlock!)
     (or (has-huge?) (has-any? 1 3 256 #xd800 1/3 2. 1e308)))
    ((thread-terminate!) (has-any? '(current-thread)))
    (else (and (has-any? '(circular (cons 1 2))) (has-huge?)))))

;; Gives what was raised, if anything was.
(define (attempt name way arguments invoke)
  (let ((call (cons name (map car arguments))))
    (and (not (endless? call)) (attempt-call call way arguments invoke))))

(define (attempt-call call way arguments invoke)
  (when (pair? chosen) (say way call))
  (set! calls (+ calls 1))
  (guard (raised ((says? raised "fault in Ringtail")
                  (set! faults (+ faults 1))
                  (say 'FAULT way call (error-object-message raised)))
                 (else raised))
    (parameterize ((current-output-port (open-output-string))
                   (current-error-port (open-output-string))
                   (current-input-port (open-input-string "a")))
      (call-with-values (lambda () (invoke (map (lambda (sample) ((cdr sample))) arguments)))
        (lambda results (for-each (lambda (result) (adopt! result call)) results))))))

(define (random-arguments count)
  (tabulate count
            (lambda ()
              (pick (cond ((and (pair? own-samples) (chance? 25)) own-samples)
                          ((chance? 60) ordinary)
                          (else samples))))))

(define (parameters count)
  (let ((all '(a b c d e f g h i j k l)))
    (list-tail all (- (length all) count))))

;; Some operands are constants, which the compiler folds or puts into instructions.
(define (call-with-constants name objects)
  (let* ((names (parameters (length objects)))
         (operands (map (lambda (name object) (if (chance? 70) `(quote ,object) name))
                        names objects)))
    (apply (eval `(lambda ,names (,(prefixed name) ,@operands)) library) objects)))

(define (takes? name procedure count)
  (let ((raised (attempt name 'value (make-list count (car ordinary))
                         (lambda (objects) (apply procedure objects)))))
    (not (or (says? raised (string-append "argument, got " (number->string count)))
             (says? raised (string-append "arguments, got " (number->string count)))))))

;; Every choice of one or two samples, and a random selection of more.
(define (argument-lists count)
  (let ((all (append own-samples samples)))
    (case count
      ((0) '(()))
      ((1) (map list all))
      ((2) (apply append (map (lambda (a) (map (lambda (b) (list a b)) all)) all)))
      (else (tabulate (if (< count 6) 300 10) (lambda () (random-arguments count)))))))

(define (try-count name count)
  (let* ((first-class (eval (prefixed name) library))
         (operator (eval `(lambda ,(parameters count) (,(prefixed name) ,@(parameters count)))
                         library))
         (accepted? (takes? name first-class count)))
    (for-each (lambda (arguments)
                (attempt name 'value arguments (lambda (objects) (apply first-class objects)))
                (attempt name 'operator arguments (lambda (objects) (apply operator objects))))
              (if accepted? (argument-lists count) (list (random-arguments count))))
    (do ((i (if (and accepted? (< 0 count 6)) 15 0) (- i 1))) ((= i 0))
      (attempt name 'constants (random-arguments count)
               (lambda (objects) (call-with-constants name objects))))))

(define (try-procedure name)
  (say name)
  (for-each (lambda (count) (try-count name count)) '(0 1 2 3 4 5 6 12)))

(seed! (string->number (or (get-environment-variable "MISUSE_SEED") "1")))
(for-each try-procedure procedures)
(say calls 'calls 'of (length procedures) 'procedures faults 'faults)
(exit (if (and (pair? exports) (null? variables))
          77
          (and (pair? procedures) (= faults 0))))
