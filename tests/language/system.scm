;;; Files, the process's context, and time.

(import (scheme base) (scheme file) (scheme process-context) (scheme time) (tests check))

(define folder (get-environment-variable "TMPDIR"))
(define file (string-append folder "/present"))

(check (file-exists? folder) #t)
(check (file-exists? file) #f)
(close-port (open-output-file file))
(check (file-exists? file) #t)
(check-error (delete-file (string-append file "\x0;more")) "cannot hold a NUL")
(check-error (file-exists? (string-append file "\x0;more")) "cannot hold a NUL")
(delete-file file)
(check (file-exists? file) #f)
(check-error (delete-file file) "delete-file: No such file or directory")
(check (guard (e (#t (file-error? e))) (delete-file file)) #t)

(check (assoc "TMPDIR" (get-environment-variables)) (cons "TMPDIR" folder))
(check (get-environment-variable "RINGTAIL_NO_SUCH_VARIABLE") #f)
(check (get-environment-variable "TMPDIR\x0;more") #f)
(check (get-environment-variable "") #f)

(check (map string? (command-line)) '(#t))

(check (inexact? (current-second)) #t)
(check (< 1000000000 (current-second)) #t)
(check (exact-integer? (current-jiffy)) #t)
(check (let* ((earlier (current-jiffy)) (later (current-jiffy))) (<= earlier later)) #t)
(check (<= 1000000 (jiffies-per-second)) #t)

(check-done)
