;;; SRFI 64: the simple runner's report, and a runner of one's own.

(import (scheme base) (scheme write) (srfi 64))

(test-begin "outer" 9)                       ; out: %%%% Starting test outer
(test-assert (pair? '(1)))
(test-eq "symbols" 'a 'a)
(test-approximate 1 1.05 .1)
(test-error string? (raise "text"))
(test-equal 3 (test-read-eval-string "(+ 1 2)"))
(test-eqv "sum" 3 (+ 1 1))                   ; out: FAIL sum
                                             ; out:   form:     (+ 1 1)
                                             ; out:   expected: 3
                                             ; out:   actual:   2
(test-assert (raise 'oops))                  ; out: FAIL
                                             ; out:   form:     (raise (quote oops))
                                             ; out:   raised:   oops
(test-group-with-cleanup "inner"
  (test-expect-fail 1)
  (test-error 'fine)
  (test-skip "later")
  (test-assert "later" (error "not skipped"))
  (display "cleaned\n"))                     ; out: cleaned
(test-end "outer")                           ; out: *** outer ran 8 tests, not 9
                                             ; out: # of expected passes      5
                                             ; out: # of expected failures    1
                                             ; out: # of unexpected failures  2
                                             ; out: # of skipped tests        1

(define runner (test-runner-null))

(test-runner-on-test-end! runner
  (lambda (runner)
    (write (list (test-runner-group-path runner) (test-runner-test-name runner) (test-result-kind)))
    (newline)))

(test-apply runner (test-match-any "b" (test-match-all (test-match-nth 3) "c"))
  (lambda ()
    (test-group "g"
      (test-assert "a" #t)                   ; out: (("g") "a" skip)
      (test-assert "b" #t)                   ; out: (("g") "b" pass)
      (test-expect-fail "c")
      (test-assert "c" #t))))                ; out: (("g") "c" xpass)

(write (list (test-runner-pass-count runner) (test-passed? runner) (test-runner-current)))
(newline)                                    ; out: (1 #t #f)

(test-with-runner (test-runner-simple)
  (test-begin "first")                       ; out: %%%% Starting test first
  (test-end "second"))                       ; err: "first" "second"
; status: 70
