;;; syntax-rules: patterns, templates and hygiene.
(import (scheme base) (scheme eval) (tests check))

;; (rewrite pattern template operand ...) is the quoted template, filled in from the operands.
(define-syntax rewrite
  (syntax-rules ()
    ((_ pattern template . operands)
     (let-syntax ((m (syntax-rules () ((_ . pattern) 'template) ((_ . other) 'no-match))))
       (m . operands)))))

;; Patterns
(check (rewrite (a b ... c d) (a (b ...) c d) 1 2 3 4 5) '(1 (2 3) 4 5))
(check (rewrite (a b ... c d) (a (b ...) c d) 1 2 3) '(1 () 2 3))
(check (rewrite (a b ... c d) matched 1 2) 'no-match)
(check (rewrite ((a ... . tail)) ((a ...) tail) (1 2 . 3)) '((1 2) 3))
(check (rewrite ((a ... . tail)) ((a ...) tail) (1 2)) '((1 2) ()))
(check (rewrite ((a ... . tail)) ((a ...) tail) 7) '(() 7))
(check (rewrite ((a ...)) matched (1 . 2)) 'no-match)
(check (rewrite (a . rest) rest 1 2 3) '(2 3))
(check (rewrite (#(a b ...)) (#(b ... a)) #(1 2 3)) '(#(2 3 1)))
(check (rewrite (#(a)) matched (1)) 'no-match)
(check (rewrite (_ _ a) (a _) 1 2 3) '(3 _))
(check (rewrite (1 "s" #\c) matched 1 "s" #\c) 'matched)
(check (rewrite (1) matched 1.0) 'no-match)

;; Templates
(check (rewrite ((a b ...) ...) ((b ... a) ...) (1 2 3) (4)) '((2 3 1) (4)))
(check (rewrite ((a ...) ...) (a ... ...) (1 2) () (3)) '(1 2 3))
(check (rewrite (k a ...) ((k a) ...) 0 1 2) '((0 1) (0 2)))
(check (rewrite ((a ...) (b ...)) ((a b ...) ...) (1 2) (x y z)) '((1 x y z) (2 x y z)))
(check (rewrite ((a b ...) ...) ((a b) ... ...) (x 1 2) (y 3)) '((x 1) (x 2) (y 3)))
(check (rewrite (a ...) ((a a ...) ...) 1 2) '((1 1 2) (2 1 2)))
(check (rewrite ((a ...) b) (a ... . b) () 1) 1)
(check (rewrite (a) ((... ...) (... (a ...))) 1) '(... (1 ...)))

;; Other ellipses, and literals
(define-syntax colons (syntax-rules ::: () ((_ ... a :::) '(a ::: ...))))
(check (colons 1 2 3) '(2 3 1))
(define-syntax dots? (syntax-rules (... _) ((m ...) 'dots) ((m _) 'underscore) ((m a) 'other)))
(check (list (dots? ...) (dots? _) (dots? 1)) '(dots underscore other))
(define-syntax in? (syntax-rules (in) ((_ in) #t) ((_ other) #f)))
(check (list (in? in) (in? out) (let ((in 1)) (in? in))) '(#t #f #f))
(check (let ((in 1))
         (let-syntax ((local? (syntax-rules (in) ((_ in) #t) ((_ other) #f))))
           (list (local? in) (let ((in 2)) (local? in)))))
       '(#t #f))

;; Hygiene
(define-syntax swap! (syntax-rules () ((_ a b) (let ((kept a)) (set! a b) (set! b kept)))))
(check (let ((kept 1) (other 2)) (swap! kept other) (list kept other)) '(2 1))
(check (let ((let 1) (set! 2)) (swap! let set!) (list let set!)) '(2 1))
(check (let ((x 'outer))
         (let-syntax ((m (syntax-rules () ((_) x))))
           (let ((x 'inner)) (m))))
       'outer)
(define-syntax temporaries
  (syntax-rules ()
    ((_ () (name value) ...) (let ((name value) ...) (list name ...)))
    ((_ (first . rest) bound ...) (temporaries rest bound ... (fresh first)))))
(check (temporaries (1 2 3)) '(1 2 3))
(check (let ((reraise 1)) (guard (e (#t reraise)) (raise 0))) 1)
(check (let-syntax ((m (syntax-rules () ((_ a) (lambda (a b) (list a b)))))) ((m b) 1 2)) '(1 2))
(check (let-syntax ((m (syntax-rules () ((_ a) (list #(b) (case 'c ((c) `(d ,a)))))))) (m 1))
       '(#(b) (d 1)))

;; What is a literal or an ellipsis depends on the identifier, not on its spelling.
(check (let-syntax ((outer (syntax-rules ()
                             ((_ a) (let-syntax ((inner (syntax-rules (k) ((_ a) 'variable))))
                                      (inner z))))))
         (outer k))
       'variable)
(check (let ((... 1)) (let-syntax ((m (syntax-rules () ((_ a ...) 'ellipsis) ((_ . b) 'none))))
                        (m 1 2 3)))
       'none)
(check (let-syntax ((outer (syntax-rules ()
                             ((_ e) (let-syntax ((inner (syntax-rules ::: ()
                                                          ((_ a e b :::) '(e a b :::)))))
                                      (inner 1 2 3 4))))))
         (outer :::))
       '(2 1 3 4))

;; Scopes
(define (which) 'procedure)
(check (let-syntax ((which (syntax-rules () ((_) 'macro))) (m (syntax-rules () ((_) (which))))) (m))
       'procedure)
(check (letrec-syntax ((which (syntax-rules () ((_) 'macro))) (m (syntax-rules () ((_) (which)))))
         (m))
       'macro)
(check (let ((x 1)) (let-syntax () (define x 2) #f) x) 1)
(check (let ()
         (define-syntax call-later (syntax-rules () ((_) (later))))
         (define (sooner) (call-later))
         (define (later) 'ok)
         (sooner))
       'ok)

;; Macros that define
(define-syntax define-counter
  (syntax-rules ()
    ((_ name) (begin (define (name) (set! count (+ count 1)) count) (define count 0)))))
(define count 'mine)
(define-counter next-a)
(define-counter next-b)
(check (let* ((a (next-a)) (b (next-a)) (c (next-b))) (list a b c count)) '(1 2 1 mine))
(check (let () (define-counter a) (define-counter b) (a) (b)) 1)
(define-syntax define-lister
  (syntax-rules ()
    ((_ name) (begin (define hidden 'start)
                     (define-syntax name
                       (syntax-rules () ((_ a (... ...)) (list hidden a (... ...)))))))))
(define-lister lister)
(check (let ((hidden 1)) (lister hidden 2)) '(start 1 2))

;; A form sees the macro that was in force where it stands.
(define-syntax version (syntax-rules () ((_) 1)))
(define (old-version) (version))
(define-syntax version (syntax-rules () ((_) 2)))
(define (new-version) (version))
(define (version) 3)
(check (list (old-version) (new-version) (version)) '(1 2 3))

;; Mistakes
(define (use rule operands)
  (eval `(letrec-syntax ((m (syntax-rules () ,rule))) (m . ,operands))
        (environment '(scheme base))))
(check-error (use '((_ a) a) '()) "m: expected a form that matches one of the macro's rules")
(check-error (use '((_ a a) a) '()) "the pattern variable a appears twice")
(check-error (use '((_ ... a) a) '()) "expected a pattern before the ellipsis")
(check-error (use '((_ a ... b ...) 1) '()) "at most one ellipsis")
(check-error (use '((_ a ...) a) '()) "expected a to be followed by 1 ellipsis")
(check-error (use '((_ a) (a ...)) '()) "more ellipses")
(check-error (use '((_ (a ...) (b ...)) '((a b) ...)) '((1) (2 3))) "sequences of one length")
(check-error (use '((_ a) (syntax-error "not this:" a)) '((1 2))) "not this: (1 2)")
(check-error (use '((_) (m)) '()) "m: the expansion of this macro never stops")
(check-error (use '((_) (begin 1 (m))) '()) "m: the expansion of this macro never stops")
(check-error (use '((_) (list (m))) '()) "m: the expansion of this macro never stops")

(check-done)
