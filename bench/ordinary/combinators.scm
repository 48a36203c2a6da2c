;;; JSON: read by parser combinators, queried through paths, and laid out by a pretty printer.
(import (scheme base) (scheme char) (scheme write))

;;; A parser takes a text, an index and two continuations.

(define (succeed value) (lambda (text i yes no) (yes value i)))

(define (satisfy good?)
  (lambda (text i yes no)
    (if (and (< i (string-length text)) (good? (string-ref text i)))
        (yes (string-ref text i) (+ i 1))
        (no))))

(define (bind parser next)
  (lambda (text i yes no)
    (parser text i (lambda (value i) ((next value) text i yes no)) no)))

(define (either first . others)
  (if (null? others)
      first
      (let ((second (apply either others)))
        (lambda (text i yes no)
          (first text i yes (lambda () (second text i yes no)))))))

(define-syntax sequence
  (syntax-rules (<-)
    ((_ result) (succeed result))
    ((_ (name <- parser) more ...) (bind parser (lambda (name) (sequence more ...))))
    ((_ parser more ...) (bind parser (lambda (ignored) (sequence more ...))))))

(define (many parser)
  (lambda (text i yes no)
    (let more ((i i) (found '()))
      (parser text i
              (lambda (value i) (more i (cons value found)))
              (lambda () (yes (reverse found) i))))))

(define (some parser) (sequence (first <- parser) (rest <- (many parser)) (cons first rest)))
(define (character c) (satisfy (lambda (other) (char=? c other))))
(define spaces (many (satisfy char-whitespace?)))
(define (token parser) (sequence (value <- parser) spaces value))

(define (word text value)
  (let next ((rest (string->list text)))
    (if (null? rest)
        (succeed value)
        (let ((tail (next (cdr rest))))
          (bind (character (car rest)) (lambda (_) tail))))))

(define (between open parser close)
  (let ((open (token (character open)))
        (close (token (character close)))
        (others (many (sequence (token (character #\,)) (value <- parser) value))))
    (sequence open
              (items <- (either (sequence (first <- parser) (rest <- others) (cons first rest))
                                (succeed '())))
              close
              items)))

;;; JSON. An array is a vector, and an object a list of pairs.

(define digits (some (satisfy char-numeric?)))

(define json-number
  (sequence (sign <- (either (word "-" -1) (succeed 1)))
            (found <- digits)
            (* sign (string->number (list->string found)))))

(define string-body
  (many (either (sequence (character #\\) (c <- (satisfy char?)) c)
                (satisfy (lambda (c) (not (char=? c #\")))))))

(define json-string
  (sequence (character #\") (found <- string-body) (character #\") (list->string found)))

(define (json-value text i yes no) (any-value text i yes no))

(define json-member
  (sequence (key <- (token json-string)) (token (character #\:)) (value <- json-value)
            (cons (string->symbol key) value)))

(define any-value
  (token (either json-string
                 json-number
                 (between #\{ json-member #\})
                 (sequence (items <- (between #\[ json-value #\])) (list->vector items))
                 (word "true" #t)
                 (word "false" #f)
                 (word "null" 'null))))

(define (parse text)
  (json-value text 0 (lambda (value i) value) (lambda () (error "bad JSON"))))

;;; Layout. A document is a string, a list of documents, or one of these.

(define-record-type break (make-break flat) break? (flat break-flat))
(define-record-type nest (make-nest body) nest? (body nest-body))
(define-record-type group (make-group body) group? (body group-body))

(define (room-after document room)
  (cond ((< room 0) room)
        ((string? document) (- room (string-length document)))
        ((null? document) room)
        ((pair? document) (room-after (cdr document) (room-after (car document) room)))
        ((break? document) (room-after (break-flat document) room))
        ((nest? document) (room-after (nest-body document) room))
        (else (room-after (group-body document) room))))

(define (render document width)
  (let ((port (open-output-string)))
    (let put ((document document) (indent 0) (flat? #f) (column 0))
      (cond ((string? document)
             (write-string document port)
             (+ column (string-length document)))
            ((null? document) column)
            ((pair? document)
             (put (cdr document) indent flat? (put (car document) indent flat? column)))
            ((nest? document) (put (nest-body document) (+ indent 2) flat? column))
            ((group? document)
             (put (group-body document) indent
                  (or flat? (>= (room-after document (- width column)) 0))
                  column))
            (flat? (put (break-flat document) indent #t column))
            (else (newline port)
                  (put (make-string indent #\space) indent #f 0))))
    (get-output-string port)))

(define (enclose open items close)
  (let ((separated (let next ((rest items))
                     (if (or (null? rest) (null? (cdr rest)))
                         rest
                         `(,(car rest) "," ,(make-break " ") ,@(next (cdr rest)))))))
    (make-group (list open (make-nest (cons (make-break "") separated)) (make-break "") close))))

(define (quoted text)
  (list->string
   `(#\" ,@(apply append (map (lambda (c) (if (memv c '(#\" #\\)) (list #\\ c) (list c)))
                              (string->list text)))
         #\")))

(define (json->document value)
  (cond ((string? value) (quoted value))
        ((number? value) (number->string value))
        ((boolean? value) (if value "true" "false"))
        ((symbol? value) "null")
        ((vector? value) (enclose "[" (map json->document (vector->list value)) "]"))
        (else (enclose "{"
                       (map (lambda (member)
                              (list (quoted (symbol->string (car member))) ": "
                                    (json->document (cdr member))))
                            value)
                       "}"))))

;;; Queries: procedures from a value to a list of values

(define (children value)
  (cond ((vector? value) (vector->list value))
        ((list? value) (map cdr value))
        (else '())))

(define (then . queries)
  (lambda (value)
    (let next ((found (list value)) (rest queries))
      (if (null? rest) found (next (apply append (map (car rest) found)) (cdr rest))))))

(define (field key)
  (lambda (value)
    (let ((member (and (list? value) (assq key value))))
      (if member (list (cdr member)) '()))))

(define (where good?) (lambda (value) (if (good? value) (list value) '())))
(define (descendants value) (cons value ((then children descendants) value)))

;;; Random data, which must survive the round trip

(define seed 23)
(define (random limit)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed limit))

(define (random-list count make)
  (do ((i 0 (+ i 1)) (items '() (cons (make i) items))) ((= i count) items)))

(define (random-value depth)
  (case (if (= depth 0) (random 4) (+ 4 (random 2)))
    ((0 1) (- (random 100000) 5000))
    ((2) (list-ref '("plain" "a \"quoted\" word" "" "somewhat longer than the rest") (random 4)))
    ((3) (list-ref '(#t #f null) (random 3)))
    ((4) (list->vector (random-list (+ 1 (random 6)) (lambda (_) (random-value (random depth))))))
    (else (random-list (+ 2 (random 4))
                       (lambda (i)
                         (cons (list-ref '(id name size tags owner) i)
                               (random-value (- depth 1))))))))

(define sizes (then descendants (field 'size) descendants (where number?)))

(do ((round 0 (+ round 1)) (total 0))
    ((= round 2500) (write total) (newline))
  (let* ((value (random-value 5)) (text (render (json->document value) 72)) (read (parse text)))
    (unless (equal? value read)
      (error "it has changed" text))
    (set! total (apply + total (string-length text) (sizes read)))))
