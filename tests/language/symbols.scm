;;; Symbols.

(import (scheme base) (tests check))

(check (list (symbol? 'nil) (symbol? "nil") (symbol? '()) (symbol? #f)) '(#t #f #f #f))
(check (list (symbol=? 'a 'a) (symbol=? 'a 'A) (symbol=? 'a 'a 'a) (symbol=? 'a 'a 'b))
       '(#t #f #t #f))
(check-error (symbol=? 'a 'b "c") "symbol=?: expected a symbol, got \"c\"")

(check (symbol->string 'Martin) "Martin")
(check (symbol->string '|two words|) "two words")
(check (symbol->string 'café) "café")
(check (eq? (string->symbol "bitBlt") 'bitBlt) #t)
(check (eq? (string->symbol "café") 'café) #t)
(check (eq? (string->symbol "λ") 'λ) #t)
(check-error (symbol->string "a") "symbol->string: expected a symbol, got \"a\"")
(check-error (string->symbol 'a) "string->symbol: expected a string, got a")

(define (round-trip name)
  (symbol->string (string->symbol name)))
(check (round-trip "") "")
(check (round-trip "a\x0;b") "a\x0;b")
(check (round-trip "|\\x41;|") "|\\x41;|")
(check (round-trip "eight ch\x1f600;") "eight ch\x1f600;")
(check (eq? (string->symbol "a\x0;b") (string->symbol "a\x0;c")) #f)

;; A symbol depends on the characters of a string at the time, and on nothing else about it.
(check (let* ((name (string #\a #\λ))
              (before (string->symbol name)))
         (string-set! name 1 #\b)
         (list before (string->symbol name)))
       '(aλ ab))

(check-done)
