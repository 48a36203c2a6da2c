;;; The character procedures that answer for ASCII without leaving Scheme, and mapping over strings.

;;; Characters

;; Whatever fails this test goes to a primitive, which also reports a wrong type.
(define (%ascii? x)
  (and (char? x) (char<=? x #\delete)))

(define (%between? low c high)
  (and (char<=? low c) (char<=? c high)))

(define (char-alphabetic? c)
  (if (%ascii? c)
      (or (%between? #\a c #\z) (%between? #\A c #\Z))
      (%char-alphabetic? c)))

(define (char-numeric? c)
  (if (%ascii? c) (%between? #\0 c #\9) (%char-numeric? c)))

(define (char-whitespace? c)
  (if (%ascii? c)
      (or (char=? c #\space) (%between? #\tab c #\return))
      (%char-whitespace? c)))

(define (char-upper-case? c)
  (if (%ascii? c) (%between? #\A c #\Z) (%char-upper-case? c)))

(define (char-lower-case? c)
  (if (%ascii? c) (%between? #\a c #\z) (%char-lower-case? c)))

(define (char-upcase c)
  (cond ((not (%ascii? c)) (%char-upcase c))
        ((%between? #\a c #\z) (integer->char (- (char->integer c) 32)))
        (else c)))

(define (char-downcase c)
  (cond ((not (%ascii? c)) (%char-downcase c))
        ((%between? #\A c #\Z) (integer->char (+ (char->integer c) 32)))
        (else c)))

(define (digit-value c)
  (if (%ascii? c)
      (and (%between? #\0 c #\9) (- (char->integer c) (char->integer #\0)))
      (%digit-value c)))

;;; Strings

(define (%measure-string who x)
  (if (string? x) (string-length x) (%fail who "a string" x)))

(define (%string-column strings index)
  (map (lambda (text) (string-ref text index)) strings))

(define string-map
  (case-lambda
    ((f text)
     (%string-map (%collect-reversed (i (%measure-string 'string-map text))
                    (f (string-ref text i)))))
    ((f left right)
     (%string-map (%collect-reversed (i (min (%measure-string 'string-map left)
                                             (%measure-string 'string-map right)))
                    (f (string-ref left i) (string-ref right i)))))
    ((f text . more) (%map-strings f (cons text more)))))

(define (%map-strings f strings)
  (%string-map (%collect-reversed (i (%shortest 'string-map %measure-string strings))
                 (apply f (%string-column strings i)))))

(define string-for-each
  (case-lambda
    ((f text)
     (%for-indices (i (%measure-string 'string-for-each text))
       (f (string-ref text i))))
    ((f left right)
     (%for-indices (i (min (%measure-string 'string-for-each left)
                           (%measure-string 'string-for-each right)))
       (f (string-ref left i) (string-ref right i))))
    ((f text . more) (%for-each-strings f (cons text more)))))

(define (%for-each-strings f strings)
  (%for-indices (i (%shortest 'string-for-each %measure-string strings))
    (apply f (%string-column strings i))))
