;;; The command line, and the file that is being run.

;; The index just after the last slash, or 0.
(define (name-start path)
  (let loop ((i (string-length path)))
    (if (or (= i 0) (char=? (string-ref path (- i 1)) #\/)) i (loop (- i 1)))))

(define (command-name)
  (let* ((path (first-or (command-line) ""))
         (name (string-copy path (name-start path)))
         (stem (- (string-length name) (string-length ".scm"))))
    (cond ((string=? path "") #f)
          ((and (> stem 0) (string=? (string-copy name stem) ".scm")) (string-copy name 0 stem))
          (else name))))

(define (command-args)
  (but-first (command-line)))

(define (script-file)
  (%script-file))

(define (script-directory)
  (let ((path (script-file)))
    (and path (string-copy path 0 (name-start path)))))
