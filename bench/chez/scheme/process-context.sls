(library (scheme process-context)
  (export command-line exit get-environment-variable)
  (import (chezscheme))

  (define get-environment-variable getenv))
