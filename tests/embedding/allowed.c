/* The list of allowed libraries closes every way to files, the process and C. */
#include "harness.h"

#include <errno.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static void test_without_files(unsigned flags) {
  ringtail *scheme = make_instance((ringtail_options){
      .libraries = LIST("(scheme base)", "( scheme  eval )", "(scheme load)", "(scheme repl)",
                        "(scheme r5rs)", "(srfi 60)", "(trusted listed)"),
      .library_path = LIST("data"),
      .flags = flags});
  static const char *const imports[] = {
      "(import (scheme file))",
      "(import (only (scheme process-context) exit))",
      "(import (ringtail ffi))",
      "(import (srfi 98))",
      "(import (trusted unlisted))",
      "(import (.. data trusted listed))",
      "(environment '(scheme file))",
      "(eval '(import (scheme file)) (interaction-environment))",
      "(define-library (mine) (import (scheme file)) (export delete-file))",
  };
  for (size_t i = 0; i < sizeof imports / sizeof *imports; i++)
    CHECK_FAILS(scheme, imports[i], RINGTAIL_ERROR, "the host does not allow the library");

  CHECK_EVAL(scheme, "(import (prefix (trusted listed) t:) (srfi 60)) (logand t:secret 15)", "10");
  static const char *const readings[] = {
      "(include \"data/secret.scm\")",
      "(include-ci \"data/secret.scm\")",
      "(t:splice \"data/secret.scm\")",
      "(eval '(include \"data/secret.scm\") (interaction-environment))",
      "(define-library (mine) (include-library-declarations \"data/secret.scm\"))",
      "(define-library (trusted listed) (import (scheme base)) (include \"data/secret.scm\"))",
      "(load \"data/secret.scm\")",
      "(open-input-file \"data/secret.scm\")",
      "(eval '(open-output-file \"data/absent/new\") (scheme-report-environment 5))",
  };
  for (size_t i = 0; i < sizeof readings / sizeof *readings; i++)
    CHECK_FAILS(scheme, readings[i], RINGTAIL_ERROR, "the host does not allow files");

  CHECK_FAILS(scheme, "secret", RINGTAIL_ERROR, "unbound variable");
  CHECK_FAILS(scheme, "exit", RINGTAIL_ERROR, "unbound variable");
  CHECK_FAILS(scheme, "(eval 'get-environment-variable)", RINGTAIL_ERROR, "unbound variable");
  CHECK_FAILS(scheme, "(import (ringtail core))", RINGTAIL_ERROR, "built-in libraries alone");
  CHECK_FAILS(scheme, "(define-library (srfi 151))", RINGTAIL_ERROR, "cannot be defined again");
  CHECK_EVAL(scheme,
             "(cond-expand ((or (library (scheme file)) (library (trusted unlisted))) 'seen)"
             "             ((library (scheme eval)) 'hidden))",
             "hidden");

  CHECK(!ringtail_export(scheme, "(host)", "one", ringtail_integer(scheme, 1)));
  CHECK_EVAL(scheme, "(define-library (mine) (import (host)) (export one)) (import (mine)) one",
             "1");
  CHECK(!ringtail_eval_file(scheme, "data/secret.scm", NULL));
  ringtail_destroy(scheme);
}

static void test_with_files(unsigned flags) {
  ringtail *scheme = make_instance((ringtail_options){
      .libraries = LIST("(scheme base)", "(scheme file)", "(scheme process-context)"),
      .features = LIST("game"),
      .command_line = LIST("game", "--easy"),
      .flags = flags});
  CHECK_EVAL(scheme, "(include \"data/secret.scm\") (list secret (file-exists? \"data\"))",
             "(42 #t)");
  CHECK_EVAL(scheme, "(cond-expand (game (command-line)))", "(\"game\" \"--easy\")");
  ringtail_destroy(scheme);
}

/* A new top level looks its first names up without importing their libraries. */
static void test_first_names(unsigned flags) {
  ringtail *scheme = make_instance((ringtail_options){.flags = flags});
  CHECK_EVAL(scheme, "(list (* 2 3) (exact->inexact 1) (cadddr '(1 2 3 4)) (zero? 0))",
             "(6 1.0 4 #t)");
  CHECK_EVAL(scheme, "(define first car) (import (scheme base)) (eq? first car)", "#t");
  CHECK_EVAL(scheme, "(list nil true)", "(() #t)");
  ringtail_destroy(scheme);
  static const char *const hidden[] = {"%fail", "pointer?", "export", "|car cdr|", "||", "exit"};
  for (size_t i = 0; i < sizeof hidden / sizeof *hidden; i++) {
    scheme = make_instance((ringtail_options){.libraries = LIST("(scheme base)"), .flags = flags});
    CHECK_FAILS(scheme, hidden[i], RINGTAIL_ERROR, "unbound variable");
    ringtail_destroy(scheme);
  }
}

void run_tests(unsigned flags) {
  test_without_files(flags);
  test_with_files(flags);
  test_first_names(flags);
  ringtail *scheme =
      make_instance((ringtail_options){.libraries = (const char *[]){NULL}, .flags = flags});
  CHECK_FAILS(scheme, "car", RINGTAIL_ERROR, "unbound variable");
  ringtail_destroy(scheme);
  CHECK(!ringtail_create(&(ringtail_options){.libraries = LIST("scheme base")}) && errno == EINVAL);
  CHECK(!ringtail_create(&(ringtail_options){.libraries = LIST("scheme")}) && errno == EINVAL);
}
