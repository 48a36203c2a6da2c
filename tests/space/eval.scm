;;; eval evaluates its argument in tail position.
; heavy
; options: --stack-limit=64K --heap-limit=16M
(import (scheme base) (scheme eval) (scheme repl) (lib turns))

;; A turn costs a compilation, so there are fewer: still enough that frames of two words would fill
;; the stack. Each expression holds a kilobyte, so that keeping them would fill the heap.
(eval '(define (in-eval n ballast)
         (if (= n 0)
             (bytevector-length ballast)
             (eval `(in-eval ,(- n 1) ',(make-bytevector 1200 0)) (interaction-environment))))
      (interaction-environment))
(show (eval '(in-eval 20000 #f) (interaction-environment))) ; out: 1200
