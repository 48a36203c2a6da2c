;;; Bytevectors and UTF-8.

(import (scheme base) (tests check))

(define (changed bytes change!)
  (let ((copy (bytevector-copy bytes)))
    (change! copy)
    copy))

;;; Making and indexing

(check (list (bytevector? #u8()) (bytevector? #(1)) (bytevector? "a")) '(#t #f #f))
(check (bytevector) #u8())
(check (bytevector 0 255) #u8(0 255))
(check (make-bytevector 2 12) #u8(12 12))
(check (bytevector-length (make-bytevector 9)) 9)
(check (bytevector-u8-ref #u8(1 200) 1) 200)
(check (changed #u8(1 2) (lambda (b) (bytevector-u8-set! b 1 255))) #u8(1 255))
(check-error (bytevector 1 256) "bytevector: expected a byte, got 256")
(check-error (bytevector 1.0) "bytevector: expected a byte, got 1.0")
(check-error (make-bytevector 1 -1) "make-bytevector: expected a byte, got -1")
(check-error (make-bytevector -1) "make-bytevector: expected a non-negative length, got -1")
(check-error (make-bytevector (expt 2 59)) "heap limit")
(check-error (bytevector-u8-ref #u8(1) 1) "bytevector-u8-ref: index 1 is out of range for #u8(1)")
(check-error (bytevector-u8-set! (bytevector 1) -1 0) "index -1 is out of range")
(check-error (bytevector-u8-set! (bytevector 1) 0 256) "expected a byte, got 256")

;;; Copying

(check (bytevector-copy #u8(1 2 3 4 5) 2 4) #u8(3 4))
(check (bytevector-copy #u8(1 2) 2) #u8())
(check-error (bytevector-copy #u8(1 2) 0 3) "bytevector-copy: index 3 is out of range")

(check (changed #u8(1 2 3 4) (lambda (b) (bytevector-copy! b 1 #u8(7 8 9) 0 2))) #u8(1 7 8 4))
(check (changed #u8(1 2 3 4) (lambda (b) (bytevector-copy! b 1 b 0 3))) #u8(1 1 2 3))
(check (changed #u8(1 2 3 4) (lambda (b) (bytevector-copy! b 0 b 1))) #u8(2 3 4 4))
(check-error (bytevector-copy! (bytevector 1 2) 1 #u8(1 2)) "no room for 2 elements at index 1")

(check (bytevector-append) #u8())
(check (bytevector-append #u8(0 1) #u8() #u8(2)) #u8(0 1 2))
(check-error (bytevector-append #u8() #(1)) "bytevector-append: expected a bytevector, got #(1)")

;;; UTF-8

(define every-width #u8(0 #x41 #xc3 #xa9 #xce #xbb #xe2 #x82 #xac #xf0 #x9f #x98 #x80))
(check (string->utf8 "\x0;Aéλ€\x1f600;") every-width)
(check (utf8->string every-width) "\x0;Aéλ€\x1f600;")
(check (string->utf8 "") #u8())
(check (string->utf8 "éABé" 1 3) #u8(#x41 #x42))
(check (string->utf8 "Aé" 1) #u8(#xc3 #xa9))
(check (string->utf8 "λABλ" 2) #u8(#x42 #xce #xbb))
(check (utf8->string #u8(#xff #x41 #xff) 1 2) "A")
(check (utf8->string every-width 2 4) "é")
(check (utf8->string #u8(#xef #xbb #xbf #x41)) "\xfeff;A")
(check-error (string->utf8 "é" 0 2) "string->utf8: index 2 is out of range")
(check-error (utf8->string #u8(#x41 #x42 #xff) 1) "utf8->string: invalid UTF-8 at index 2")
(check-error (utf8->string every-width 0 3) "invalid UTF-8 at index 2")
(check-error (utf8->string #u8(#xc0 #x80)) "invalid UTF-8")           ; too long
(check-error (utf8->string #u8(#xed #xa0 #x80)) "invalid UTF-8")      ; a surrogate
(check-error (utf8->string #u8(#xf4 #x90 #x80 #x80)) "invalid UTF-8") ; beyond U+10FFFF

(check-done)
