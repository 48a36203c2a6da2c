;;; A lexer for a language like C, reading from a string port.
(import (scheme base) (scheme char) (scheme write))

(define-record-type token (make-token kind value line) token?
  (kind token-kind) (value token-value) (line token-line))

(define (tokenize port)
  (define (read-while good?)
    (let loop ((chars '()))
      (let ((char (peek-char port)))
        (if (and (char? char) (good? char))
            (loop (cons (read-char port) chars))
            (list->string (reverse chars))))))
  (define (name-char? char)
    (or (char-alphabetic? char) (char-numeric? char) (char=? char #\_)))
  (define (operator-char? char)
    (memv char '(#\+ #\- #\* #\/ #\< #\> #\= #\! #\&)))
  (let next ((line 1) (tokens '()))
    (define (emit kind value)
      (next line (cons (make-token kind value line) tokens)))
    (let ((char (peek-char port)))
      (cond ((eof-object? char) (reverse tokens))
            ((char=? char #\newline) (read-char port) (next (+ line 1) tokens))
            ((char-whitespace? char) (read-char port) (next line tokens))
            ((char=? char #\#) (read-line port) (next (+ line 1) tokens))
            ((char-numeric? char) (emit 'number (string->number (read-while char-numeric?))))
            ((name-char? char)
             (let ((name (string->symbol (read-while name-char?))))
               (emit (if (memq name '(if else while return int)) 'keyword 'name) name)))
            ((operator-char? char) (emit 'operator (read-while operator-char?)))
            ((char=? char #\")
             (read-char port)
             (let ((text (read-while (lambda (char) (not (char=? char #\"))))))
               (read-char port)
               (emit 'string text)))
            (else (emit 'punctuation (read-char port)))))))

(define source
  (let ((port (open-output-string)))
    (do ((i 0 (+ i 1))) ((= i 300) (get-output-string port))
      (for-each (lambda (part) (display part port))
                (list "# Step number " i "\nint step_" i "(int count, int limit) {\n"
                      "  while (count <= limit && table[count] != " (* i 7919) ") {\n"
                      "    if (count > " i ") report(\"count is too large\", count);\n"
                      "    else count += weight_" (modulo i 17) " * 2;\n"
                      "  }\n  return count - 1;\n}\n")))))

(define (weigh token)
  (+ (token-line token)
     (case (token-kind token)
       ((number) (token-value token))
       ((string operator) (string-length (token-value token)))
       ((keyword) 2)
       (else 1))))

(define total 0)
(do ((round 0 (+ round 1))) ((= round 200))
  (for-each (lambda (token) (set! total (+ total (weigh token))))
            (tokenize (open-input-string source))))
(write total)
(newline)
