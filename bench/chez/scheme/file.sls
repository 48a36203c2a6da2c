(library (scheme file)
  (export call-with-input-file call-with-output-file delete-file file-exists?
          open-binary-input-file open-binary-output-file open-input-file open-output-file
          with-input-from-file with-output-to-file)
  (import (except (chezscheme) call-with-output-file open-output-file with-output-to-file)
          (prefix (chezscheme) chez:))

  (define (open-output-file path) (chez:open-output-file path 'replace))
  (define (call-with-output-file path use) (chez:call-with-output-file path use 'replace))
  (define (with-output-to-file path thunk) (chez:with-output-to-file path thunk 'replace))
  (define (open-binary-input-file path) (open-file-input-port path))
  (define (open-binary-output-file path) (open-file-output-port path (file-options no-fail))))
