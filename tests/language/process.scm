;;; (ringtail process).

(import (scheme base) (scheme process-context) (ringtail process)
        (only (srfi 170) posix-error-name) (tests check))

(define (shell script . options)
  (call-with-values (lambda () (apply process-run (list "sh" "-c" script) options)) list))

(check (process-output '("echo" "a  b" "$HOME; *")) "a  b $HOME; *\n")
(check (shell "echo out; echo err >&2; exit 3") '(3 "out\n" "err\n"))
(check (shell "echo out; echo err >&2" 'stderr 'stdout) '(0 "out\nerr\n" #f))
(check (shell "echo $A ${HOME-none}; pwd" 'environment '(("A" . "1") ("HOME" . #f)) 'directory "/")
       '(0 "1 none\n/\n" ""))
(check (shell "printf 'a\\377'; kill -9 $$") '(-9 "a\xfffd;" ""))

;; More than the pipes hold, in both directions at once; and a child that reads none of it.
(define plenty (make-bytevector 300000 7))
(check (equal? (process-output '("cat") 'input plenty 'binary #t) plenty) #t)
(check (shell "exit 0" 'input plenty) '(0 "" ""))

(check (guard (e ((process-timeout? e) 'late)) (process-run '("sleep" "60") 'timeout .01)) 'late)
;; An emulator has no vfork, by which the C library learns that.
(unless (get-environment-variable "RINGTAIL_EMULATOR")
  (check (guard (e (#t (posix-error-name e))) (process-run '("/no/such/program"))) 'ENOENT))
(check-error (process-output '("false")) "exit status 1 from (\"false\")")
(check-error (process-run "ls -l") "process-run: expected a list of strings")
(check-error (process-run '("true") 'time-out 1) "expected an option and its value")

;;; Children that run beside the program

(check (let* ((first (process-start '("cat") 'stdin 'pipe 'stdout 'pipe))
              (second (process-start '("tr" "a" "b") 'stdin (process-stdout first) 'stdout 'pipe)))
         (write-string "banana\n" (process-stdin first))
         (close-port (process-stdin first))
         (let ((line (read-line (process-stdout second))))
           (list line (process-wait first) (process-wait second))))
       '("bbnbnb" 0 0))
(check (let* ((child (process-start '("sleep" "60"))) (early (process-wait child 0)))
         (process-kill child)
         (list early (process-wait child 60)))
       '(#f -15))
(check-error (let ((child (process-start '("true") 'stdin 'pipe)))
               (process-wait child)
               (write-string "late" (process-stdin child))
               (close-port (process-stdin child)))
             "stdin of true: Broken pipe")

(check-done)
