;;; Formats every Scheme file in some folders. The result must read as the same data, and formatting
;;; it again must change nothing.
;;;
;;;   formatting.scm RINGTAIL FOLDER...

(import (scheme base) (scheme file) (scheme process-context) (scheme read)
        (only (srfi 13) string-suffix?)
        (only (srfi 14) char-set:whitespace) (only (srfi 130) string-remove) (srfi 170)
        (lib client) (tests check))

(define (data-in text)
  (let ((port (open-input-string text)))
    (let next ((datum (read port)))
      (if (eof-object? datum) '() (cons datum (next (read port)))))))

(define (edits-for text)
  (open! "file.scm" text)
  (let ((edits (ask "formatting" "file.scm")))
    (notify! "textDocument/didClose" (list (document-of "file.scm")))
    edits))

(define (format-file file)
  (let* ((text (call-with-input-file file (lambda (port) (read-string 10000000 port))))
         (once (edited "file.scm" (edits-for text))))
    (check (list file (edits-for once)) (list file #()))
    (check (list file (equal? (data-in once) (data-in text))) (list file #t))
    (check (string-remove char-set:whitespace once) (string-remove char-set:whitespace text))))

(define (format-all path)
  (cond ((file-info-directory? (file-info path #t))
         (for-each (lambda (name) (format-all (string-append path "/" name)))
                   (directory-files path)))
        ((or (string-suffix? ".scm" path) (string-suffix? ".sld" path)) (format-file path))))

(start!)
(for-each format-all (cddr (command-line)))
(check (stop!) 0)
(check-done)
