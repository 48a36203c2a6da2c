;;; A parser of a framed serial protocol, with a procedure for each state. The states call each
;;; other in tail position, so in C they are the labels of one function.
;;;
;;; A frame is 7E, a length, that many bytes, and a byte that brings their sum to zero. After the
;;; length, 7D means that the next byte has had bit 5 flipped, and a bare 7E starts a new frame.

(import (scheme base) (scheme write) (ringtail c))

(define flag #x7E)
(define escape #x7D)

;; The firmware supplies this function. The body stands in for it when the file is run.
(declare-c (frame-received (payload (const bytes)) (size int)) void
  (write (bytevector-copy payload 0 size))
  (newline))

;; Gives the number of good frames. `payload` is room for one; longer frames are dropped.
(define-c (parse-frames (input bytes) (payload bytes)) int
  (define (at-end? i) (>= i (bytevector-length input)))

  (define (idle i frames)
    (cond ((at-end? i) frames)
          ((= (bytevector-u8-ref input i) flag) (header (+ i 1) frames))
          (else (idle (+ i 1) frames))))

  (define (header i frames)
    (if (at-end? i)
        frames
        (let ((size (bytevector-u8-ref input i)))
          (cond ((= size flag) (header (+ i 1) frames))
                ((> size (bytevector-length payload)) (idle (+ i 1) frames))
                (else (body (+ i 1) frames size 0 0))))))

  (define (body i frames size count sum)
    (if (at-end? i)
        frames
        (let ((byte (bytevector-u8-ref input i)))
          (cond ((= byte flag) (header (+ i 1) frames))
                ((= byte escape) (escaped (+ i 1) frames size count sum))
                (else (accept byte (+ i 1) frames size count sum))))))

  (define (escaped i frames size count sum)
    (if (at-end? i)
        frames
        (accept (bitwise-xor (bytevector-u8-ref input i) #x20) (+ i 1) frames size count sum)))

  (define (accept byte i frames size count sum)
    (let ((total (bitwise-and (+ sum byte) #xFF)))
      (cond ((< count size)
             (bytevector-u8-set! payload count byte)
             (body i frames size (+ count 1) total))
            ((zero? total)
             (frame-received payload size)
             (idle i (+ frames 1)))
            (else (idle i frames)))))

  (idle 0 0))

(define received
  (bytevector #x00 #x7E 3 1 2 3 250      ; out: #u8(1 2 3)
              #x7E 2 9 9 0               ; a wrong sum
              #x7E 4 1                   ; cut short
              #x7E 1 #x7D #x5E 130))     ; out: #u8(126)
(display (parse-frames received (make-bytevector 16))) ; out: 2
(newline)
