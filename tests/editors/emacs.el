;;; emacs.el --- Eglot and run-scheme, as editors/ringtail.el has them  -*- lexical-binding: t -*-

;;; Commentary:

;; It runs in a folder that tests/editors/clients has made.

;;; Code:

(require 'cmuscheme)
(require 'eglot)

(defun ringtail-test-await (condition)
  "Take the output of processes until CONDITION holds."
  (with-timeout (60 (error "Nothing came"))
    (while (not (funcall condition))
      (accept-process-output nil 0.05))))

(find-file "main.scm")
(apply #'eglot (eglot--guess-contact))
(flymake-start)
(ringtail-test-await #'flymake-diagnostics)
(let ((mistake (car (flymake-diagnostics))))
  (cl-assert (equal (buffer-substring (flymake-diagnostic-beg mistake)
                                      (flymake-diagnostic-end mistake))
                    "lenght")))

(search-forward "(cons (a")
(cl-letf (((symbol-function 'y-or-n-p) #'always))
  (eglot-rename "size"))
(cl-assert (string-search "(cons (size (car" (buffer-string)))
(with-current-buffer "shapes.sld"
  (cl-assert (string-search "(define (size side)" (buffer-string))))

(run-scheme scheme-program-name)
(ringtail-test-await (lambda () (string-suffix-p "ringtail> " (buffer-string))))
(comint-send-string nil "(define (twice x)\n  (* 2 x))\n(twice 21)\n")
(ringtail-test-await (lambda () (string-suffix-p "$1 =\n42\nringtail> " (buffer-string))))
(cl-assert (not (string-match-p "define\\|\e" (buffer-string))))
(message "Emacs: passed")

;;; emacs.el ends here
