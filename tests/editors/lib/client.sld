;;; A small client of `ringtail lsp`, whose command is the program's first argument. Its workspace
;;; is the current folder.

(define-library (lib client)
  (import (scheme base) (scheme char) (scheme file) (scheme process-context)
          (only (srfi 1) append-map)
          (only (srfi 13) string-contains string-drop string-prefix?) (srfi 132) (srfi 170)
          (srfi 180)
          (ringtail process))
  (export start! stop! server send-bytes! next-message request notify! path save! open! change!
          diagnostics ask ask-at position range-of document-of uri text-of covered edited places)
  (begin
    (define process #f)
    (define (server) process)
    (define last-id 0)
    (define texts '())

    ;; A part of a JSON value, by keys and indices; #f if it is missing.
    (define (path json . steps)
      (cond ((null? steps) json)
            ((and (vector? json) (integer? (car steps)) (< (car steps) (vector-length json)))
             (apply path (vector-ref json (car steps)) (cdr steps)))
            ((and (list? json) (assq (car steps) json))
             => (lambda (member) (apply path (cdr member) (cdr steps))))
            (else #f)))

    (define (send-bytes! bytes)
      (write-bytevector bytes (process-stdin process))
      (flush-output-port (process-stdin process)))

    (define (send! message)
      (let ((port (open-output-string)))
        (json-write `((jsonrpc . "2.0") ,@message) port)
        (let ((body (string->utf8 (get-output-string port))))
          (send-bytes! (bytevector-append
                        (string->utf8 (string-append "Content-Length: "
                                                     (number->string (bytevector-length body))
                                                     "\r\n\r\n"))
                        body)))))

    (define (next-message)
      (let ((port (process-stdout process)))
        (let header ((size 0))
          (let ((byte (read-u8 port)))
            (cond ((eof-object? byte) (error "the server has ended"))
                  ((digit-value (integer->char byte)) => (lambda (d) (header (+ (* 10 size) d))))
                  ((= byte 10)
                   (read-bytevector 2 port)
                   (json-read (open-input-string (utf8->string (read-bytevector size port)))))
                  (else (header size)))))))

    (define (notify! method parameters)
      (send! `((method . ,method) (params . ,parameters))))

    ;; Gives the result, or else the message of the error.
    (define (request method parameters)
      (set! last-id (+ last-id 1))
      (send! `((id . ,last-id) (method . ,method) (params . ,parameters)))
      (let wait ((message (next-message)))
        (cond ((not (eqv? (path message 'id) last-id)) (wait (next-message)))
              ((path message 'error 'message))
              (else (path message 'result)))))

    (define (uri name)
      (string-append "file://" (real-path ".") "/" name))

    (define (name-of uri-text)
      (string-drop uri-text (string-length (uri ""))))

    (define (start! . capabilities)
      (set! process (process-start (list (cadr (command-line)) "lsp" "--macro-time-limit=1")
                                   'stdin 'pipe 'stdout 'pipe 'binary #t))
      (request "initialize" `((rootUri . ,(uri "")) (capabilities . ,capabilities))))

    ;; Gives the exit status.
    (define (stop!)
      (request "shutdown" 'null)
      (notify! "exit" 'null)
      (process-wait process))

    (define (text-of name) (cdr (assoc name texts)))
    (define (remember! name text)
      (if (assoc name texts)
          (set-cdr! (assoc name texts) text)
          (set! texts (cons (cons name text) texts))))

    (define versions '())
    (define (version-of name) (cdr (assoc name versions)))
    (define (next-version! name)
      (set! versions (cons (cons name (length versions)) versions))
      (version-of name))

    (define (save! name text)
      (remember! name text)
      (call-with-output-file name (lambda (port) (write-string text port))))

    (define (document-of name . more)
      `(textDocument (uri . ,(uri name)) ,@more))

    (define (open! name . text)
      (when (pair? text) (remember! name (car text)))
      (notify! "textDocument/didOpen"
               (list (document-of name `(text . ,(text-of name))
                                  `(version . ,(next-version! name))))))

    ;;; Places. Columns are in UTF-16.

    (define (advance line column text index)
      (let ((char (string-ref text index)))
        (if (char=? char #\newline)
            (values (+ line 1) 0)
            (values line (+ column (if (char>? char #\xffff) 2 1))))))

    (define (position-at text index)
      (let walk ((i 0) (line 0) (column 0))
        (if (= i index)
            `((line . ,line) (character . ,column))
            (let-values (((line column) (advance line column text i)))
              (walk (+ i 1) line column)))))

    ;; The index of each of the positions, which are in order.
    (define (indices text positions)
      (let walk ((i 0) (line 0) (column 0) (rest positions))
        (cond ((null? rest) '())
              ((and (= line (path (car rest) 'line)) (= column (path (car rest) 'character)))
               (cons i (walk i line column (cdr rest))))
              (else (let-values (((line column) (advance line column text i)))
                      (walk (+ i 1) line column rest))))))

    ;; Where `marked` first is in the file; a ^ in it marks the place, if that is not its start.
    (define (position name marked)
      (let* ((mark (string-contains marked "^"))
             (sought (if mark
                         (string-append (substring marked 0 mark) (string-drop marked (+ mark 1)))
                         marked)))
        (position-at (text-of name) (+ (string-contains (text-of name) sought) (or mark 0)))))

    (define (range-of name text)
      `(range (start . ,(position name text)) (end . ,(position name (string-append text "^")))))

    (define (covered name range)
      (apply substring (text-of name)
             (indices (text-of name) (list (path range 'start) (path range 'end)))))

    (define (before? a b)
      (or (< (path a 'line) (path b 'line))
          (and (= (path a 'line) (path b 'line)) (< (path a 'character) (path b 'character)))))

    ;; The file's text with a vector of edits made.
    (define (edited name edits)
      (let* ((text (text-of name))
             (edits (list-sort (lambda (a b)
                                 (before? (path a 'range 'start) (path b 'range 'start)))
                               (vector->list edits)))
             (port (open-output-string)))
        (let copy ((edits edits)
                   (from 0)
                   (cuts (indices text
                                  (append-map (lambda (edit)
                                                (list (path edit 'range 'start)
                                                      (path edit 'range 'end))) edits))))
          (write-string text port from (if (null? edits) (string-length text) (car cuts)))
          (cond ((null? edits) (get-output-string port))
                (else (write-string (path (car edits) 'newText) port)
                      (copy (cdr edits) (cadr cuts) (cddr cuts)))))))

    (define (change! name old new)
      (let ((range (range-of name old)))
        (notify! "textDocument/didChange"
                 `(,(document-of name `(version . ,(next-version! name)))
                   (contentChanges . #((,range (text . ,new))))))
        (remember! name (edited name `#((,range (newText . ,new)))))))

    ;; The next ones that are published for the file as it is, each as its severity, text and
    ;; message.
    (define (diagnostics name)
      (let ((message (next-message)))
        (if (and (equal? (path message 'params 'uri) (uri name))
                 (eqv? (path message 'params 'version) (version-of name)))
            (map (lambda (item)
                   (list (path item 'severity) (covered name (path item 'range))
                         (path item 'message)))
                 (vector->list (path message 'params 'diagnostics)))
            (diagnostics name))))

    (define (ask method name . members)
      (request (string-append "textDocument/" method) (cons (document-of name) members)))

    (define (ask-at method name marked . members)
      (apply ask method name `(position . ,(position name marked)) members))

    ;; Locations, each as "file:line text" with lines from 1, sorted.
    (define (places locations)
      (list-sort string<?
                 (map (lambda (location)
                        (let ((name (name-of (path location 'uri))) (range (path location 'range)))
                          (string-append name ":" (number->string (+ 1 (path range 'start 'line)))
                                         " "
                                         (covered name range))))
                      (vector->list locations))))))
