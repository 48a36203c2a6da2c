;;; Nothing that a client sends, and nothing in a file, ends the language server or runs the
;;; program.

(import (scheme base) (scheme file) (scheme process-context) (only (srfi 1) filter)
        (only (srfi 13) string-contains) (srfi 27) (ringtail process) (lib client) (tests check))

(define (framed text)
  (string->utf8 (string-append "Content-Length: " (number->string (string-length text)) "\r\n\r\n"
                               text)))

(define (code-for bytes)
  (send-bytes! bytes)
  (path (next-message) 'error 'code))

(start!)
(check (map (lambda (text) (code-for (framed text)))
            (list "{" "" "{} x" (make-string 100000 #\[) "[1]" "7" "{\"id\":1,\"method\":5}"
                  "{\"id\":\"a\",\"method\":\"none\"}"
                  "{\"id\":2,\"method\":\"textDocument/hover\"}"
                  "{\"id\":3,\"method\":\"textDocument/rename\",\
                   \"params\":{\"textDocument\":{\"uri\":\"x\"}}}"))
       '(-32700 -32700 -32700 -32700 -32600 -32600 -32600 -32601 -32803 -32803))
(check (code-for (string->utf8 "Content-Length: many\r\n\r\n")) -32700)
(check (code-for (bytevector-append (bytevector 255 0 254)
                                    (framed "{\"id\":4,\"method\":\"none\"}"))) -32601)
(let ((size (+ (expt 2 26) 1)))
  (check (code-for (bytevector-append (string->utf8 "Content-Length: ")
                                      (string->utf8 (number->string size))
                                      (bytevector 13 10 13 10)
                                      (make-bytevector size 32)))
         -32700))

;;; Macros run confined, and nothing else runs

(define (first-message text)
  (open! "macro.scm" (string-append "(import (scheme base) (scheme file) (scheme process-context)"
                                    " (scheme write) (ringtail macros))" text))
  (let ((errors (filter (lambda (item) (= (car item) 1)) (diagnostics "macro.scm"))))
    (if (pair? errors) (list-ref (car errors) 2) "")))
(define (says? text part) (and (string-contains (first-message text) part) #t))

(check (first-message "(open-output-file \"ran\")") "")
(check (says? "(define-macro (m) (open-output-file \"ran\")) (m)" "not allowed") #t)
(check (file-exists? "ran") #f)
(check (first-message "(define-macro (m) (display \"\") (read-line) 1) (m)") "")
(check (says? "(define-macro (m) (exit 3)) (m)" "tried to end the program") #t)
(check (says? "(define-syntax m (syntax-rules () ((_ x) (m (x x))))) (m 1)" "never stops") #t)
(notify! "textDocument/didClose" (list (document-of "macro.scm")))

;;; Random edits, with every kind of request after some. Memory stays flat.

(define original "(import (scheme base) (ringtail match))
;; A λ and a 𝒜.
(define-record-type point (make-point x y) point? (x point-x))
(define-syntax swap! (syntax-rules () ((_ a b) (let ((t a)) (set! a b) (set! b t)))))
(define (walk items n) #| a #| b |# |#
  (let loop ((rest items) (s \"a\\\"b\"))
    (cond ((null? rest) `(,n #(1) #\\( ,@items))
          (else (swap! n s) (cons (point-x (car rest)) (loop (cdr rest) |a b|))))))
(define (main) (match (walk '() 1) ((a . b) (main)) (_ (guard (e (#t 1)) 2))))
")
(define pieces
  #("(" ")" "\"" "|" "#" "#;" "#|" "'" "." " " "\n" "\r" "\\" "[" "x" "(define " "𝒜" "\x0;" "#0="
    "(let ("))
(define methods
  '("hover" "completion" "signatureHelp" "definition" "references" "prepareRename" "rename"
    "inlayHint"
    "semanticTokens/full" "codeLens" "documentSymbol" "codeAction" "prepareCallHierarchy"
    "formatting"))

(define (random-position)
  `((line . ,(random-integer 10)) (character . ,(random-integer 60))))

(define (edit! turn)
  (let* ((start (random-position))
         (end `(,(car start) (character . ,(+ (path start 'character) (random-integer 4)))))
         (range `(range (start . ,start) (end . ,end))))
    (notify! "textDocument/didChange"
             `(,(document-of "edited.scm" `(version . ,turn))
               (contentChanges
                . #(,(if (zero? (remainder turn 5))
                         `((text . ,original))
                         `(,range
                           (text .
                                 ,(vector-ref pieces (random-integer (vector-length pieces))))))))))
    (let wait ()
      (unless (eqv? (path (next-message) 'params 'version) turn) (wait)))
    (when (zero? (remainder turn 3))
      (for-each (lambda (method)
                  (ask method "edited.scm" `(position . ,start) range '(newName . "z"))) methods))))

(define (resident-kilobytes)
  (call-with-input-file (string-append "/proc/" (number->string (process-id (server))) "/statm")
    (lambda (port)
      (let* ((line (read-line port)) (start (+ 1 (string-contains line " "))))
        (* 4 (string->number (substring line start (string-contains line " " start))))))))

(define count (string->number (list-ref (command-line) 2)))
(define (edit-from! first end)
  (do ((turn first (+ turn 1))) ((= turn end)) (edit! turn)))

(open! "edited.scm" original)
(edit-from! 1 (quotient count 2))
(let ((half-way (resident-kilobytes)))
  (edit-from! (quotient count 2) count)
  ;; A sanitizer keeps what has been freed.
  (unless (get-environment-variable "RINGTAIL_SANITIZED")
    (check (< (resident-kilobytes) (+ half-way 2000)) #t)))

(check (stop!) 0)
(check-done)
