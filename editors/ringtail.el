;;; ringtail.el --- Ringtail for Eglot and run-scheme  -*- lexical-binding: t -*-

;;; Commentary:

;; Load this from your init file.  M-x eglot then starts the language server in a Scheme buffer, and
;; M-x run-scheme the REPL.

;;; Code:

(require 'scheme)
(defvar eglot-server-programs)

(setq scheme-program-name "ringtail")
(add-to-list 'auto-mode-alist '("\\.\\(sld\\|sls\\|sps\\)\\'" . scheme-mode))
(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '(scheme-mode "ringtail" "lsp")))

(provide 'ringtail)
;;; ringtail.el ends here
