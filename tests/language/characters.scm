;;; Characters.

(import (scheme base) (scheme char) (tests check))

(check (list (char? #\a) (char? "a") (char? 97)) '(#t #f #f))
(check (char->integer #\x10ffff) #x10ffff)
(check (list (integer->char 0) (integer->char #xd7ff) (integer->char #xe000))
       '(#\null #\xd7ff #\xe000))
(check-error (integer->char -1) "integer->char: expected a Unicode scalar value, got -1")
(check-error (integer->char #xd800) "Unicode scalar value")
(check-error (integer->char #xdfff) "Unicode scalar value")
(check-error (integer->char #x110000) "Unicode scalar value")
(check-error (integer->char #x100000041) "Unicode scalar value")
(check-error (char->integer "a") "char->integer: expected a character, got \"a\"")

;;; Order

(define (relations a b)
  (list (char<? a b) (char<=? a b) (char=? a b) (char>=? a b) (char>? a b)))
(check (relations #\a #\λ) '(#t #t #f #f #f))
(check (relations #\a #\a) '(#f #t #t #t #f))
(check (relations #\a #\B) '(#f #f #f #t #t))
(check (list (char<? #\a #\b #\c) (char<? #\a #\c #\b)) '(#t #f))
(check-error (char<? #\b #\a 5) "char<?: expected a character, got 5")

(define (folded-relations a b)
  (list (char-ci<? a b) (char-ci<=? a b) (char-ci=? a b) (char-ci>=? a b) (char-ci>? a b)))
(check (folded-relations #\a #\B) '(#t #t #f #f #f))
(check (folded-relations #\Z #\_) '(#f #f #f #t #t))
(check (folded-relations #\Λ #\λ) '(#f #t #t #t #f))
(check (char-ci=? #\Σ #\σ #\ς) #t)

;;; Properties

(define (ascii-where property?)
  (let loop ((code 127) (found '()))
    (cond ((< code 0) (list->string found))
          ((property? (integer->char code)) (loop (- code 1) (cons (integer->char code) found)))
          (else (loop (- code 1) found)))))
(define capitals "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
(define small-letters "abcdefghijklmnopqrstuvwxyz")

(check (ascii-where char-alphabetic?) (string-append capitals small-letters))
(check (ascii-where char-upper-case?) capitals)
(check (ascii-where char-lower-case?) small-letters)
(check (ascii-where char-numeric?) "0123456789")
(check (ascii-where digit-value) "0123456789")
(check (ascii-where char-whitespace?) "\t\n\xb;\xc;\r ")

(check (map char-alphabetic? '(#\é #\λ #\語 #\x2160 #\× #\x664)) '(#t #t #t #t #f #f))
(check (map char-upper-case? '(#\É #\x24b6 #\é #\x1c5 #\語)) '(#t #t #f #f #f))
(check (map char-lower-case? '(#\ß #\xaa #\É #\x1c5 #\語)) '(#t #t #f #f #f))
(check (map char-whitespace? '(#\x85 #\xa0 #\x2028 #\x3000 #\x200b #\xfeff)) '(#t #t #t #t #f #f))
(check (map char-numeric? '(#\x664 #\x1d7ce #\² #\½ #\x2160)) '(#t #t #f #f #f))
(check (map digit-value '(#\0 #\9 #\x664 #\xae6 #\x1d7ff #\xea6 #\² #\a)) '(0 9 4 0 9 #f #f #f))
(check-error (char-alphabetic? "a") "char-alphabetic?: expected a character, got \"a\"")
(check-error (digit-value 3) "digit-value: expected a character, got 3")

;;; Case

(check (ascii-where (lambda (c) (not (char=? c (char-upcase c))))) small-letters)
(check (ascii-where (lambda (c) (not (char=? c (char-downcase c))))) capitals)
(check (ascii-where (lambda (c) (not (char=? c (char-foldcase c))))) capitals)
(check (map char-upcase '(#\a #\z #\ÿ #\ς #\ß #\x10428)) '(#\A #\Z #\Ÿ #\Σ #\ß #\x10400))
(check (map char-downcase '(#\A #\Z #\É #\Σ #\1)) '(#\a #\z #\é #\σ #\1))
(check-error (char-upcase 'a) "char-upcase: expected a character, got a")

;; Folding is not always lowering.
(check (char-foldcase #\ς) #\σ)
(check (char-foldcase #\xb5) #\x3bc)    ; the micro sign
(check (char-foldcase #\xab70) #\x13a0) ; Cherokee folds to capitals
(check (char-foldcase #\x1e9e) #\ß)
(check (char-foldcase #\ß) #\ß)
(check (char-foldcase #\İ) #\İ)
(check (char-foldcase #\ı) #\ı)

(check-done)
