#!/usr/bin/env ringtail
;;; A script with no import has the textbook's names, and SRFI 193 says where it is.

(define (show . items)
  (write items)
  (newline))

(define (integers-from n) (cons-stream n (integers-from (+ n 1))))

(show true false nil (stream-null? the-empty-stream))                   ; out: (#t #f () #t)
(show (stream-car (stream-cdr (integers-from 1))) (stream-pair? '(1)))  ; out: (2 #f)
(show (force (cdr (cons-stream 1 2))))                                  ; out: (2)
(show (random 1) (< -1 (random (expt 10 30)) (expt 10 30)))             ; out: (0 #t)
(show (inexact? (random 2.5)) (exact-integer? (runtime)))               ; out: (#t #t)
(show (guard (e (#t (error-object-message e))) (random 0)))
; out: ("random: expected a positive exact integer or inexact real, got")

(import (srfi 193))

(show (command-name) (command-args))                                    ; out: ("script" ())
(show (string-ref (script-file) 0) (file-exists? (script-file)))        ; out: (#\/ #t)
(show (equal? (script-file) (string-append (script-directory) "script.scm")))  ; out: (#t)
