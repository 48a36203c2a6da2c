;;; A long case is a binary search, of characters and fixnums by value and of symbols by hash.
(import (scheme base) (scheme write))

(define (kind x)
  (case x
    ((#\a #\e #\i #\o #\u) 'vowel)
    ((#\y -1) 'doubtful)
    ((0 1 2 3 #\a 1152921504606846975) 'small)
    (else 'other)))
; fires: search low kind adds branch <

(define (days month)
  (case month
    ((january march may july august october december) 31)
    ((april june september november may) 30)
    ((february) 28)
    (else #f)))
; fires: search low days adds branch <

(write (map kind '(#\a #\u #\b #\y -1 0 3 4 -2 1152921504606846975 1.0 "a")))
(newline) ; out: (vowel vowel other doubtful doubtful small small other other small other other)
(write (map days '(january february march april may june july august september october november
                   december smarch 5)))
(newline) ; out: (31 28 31 30 31 30 31 31 30 31 30 31 #f #f)
