/* The checks, and the main function of each test. Usage: TEST native|portable|gc-stress */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void check_that(bool holds, const char *what, int line) {
  if (holds) return;
  (void)fprintf(stderr, "line %d: failed: %s\n", line, what);
  _Exit(EXIT_FAILURE);
}

void check_text(const char *actual, const char *expected, int line) {
  if (actual && !strcmp(actual, expected)) return;
  (void)fprintf(stderr, "got %s\n", actual ? actual : "NULL");
  check_that(false, expected, line);
}

void check_eval(ringtail *scheme, const char *code, const char *expected, int line) {
  ringtail_scope scope = ringtail_open_scope(scheme);
  ringtail_value result;
  if (ringtail_eval(scheme, code, &result) != RINGTAIL_OK)
    check_that(false, ringtail_last_error(scheme)->report, line);
  check_text(ringtail_write(scheme, result), expected, line);
  ringtail_close_scope(scheme, scope, NULL);
}

void check_error(ringtail *scheme, ringtail_status status, const char *text, int line) {
  const ringtail_error *error = ringtail_last_error(scheme);
  if (error->status == status && strstr(error->message, text)) return;
  (void)fprintf(stderr, "got status %d: %s", error->status, error->report);
  check_that(false, text, line);
}

ringtail_value value_of(ringtail *scheme, const char *code) {
  ringtail_value result;
  if (ringtail_eval(scheme, code, &result) != RINGTAIL_OK)
    check_that(false, ringtail_last_error(scheme)->report, 0);
  return result;
}

void define_function(ringtail *scheme, const char *name, ringtail_callback *callback, size_t least,
                     size_t most, void *data) {
  ringtail_value function = ringtail_function(scheme, name, callback, least, most, data);
  CHECK(ringtail_define(scheme, name, function) == RINGTAIL_OK);
}

HOST_FUNCTION(call_back) {
  ringtail_value result;
  ringtail_call(scheme, arguments[0], count - 1, arguments + 1, &result);
  return result;
}

HOST_FUNCTION(attempt) {
  return ringtail_integer(scheme, ringtail_call(scheme, arguments[0], 0, NULL, NULL));
}

ringtail *make_instance(ringtail_options options) {
  ringtail *scheme = ringtail_create(&options);
  CHECK(scheme);
  define_function(scheme, "call-back", call_back, 1, RINGTAIL_ANY_COUNT, NULL);
  define_function(scheme, "attempt", attempt, 1, 1, NULL);
  return scheme;
}

int main(int count, char **arguments) {
  CHECK(count == 2);
  if (!strcmp(arguments[1], "native"))
    run_tests(0);
  else
    run_tests(strcmp(arguments[1], "portable") ? RINGTAIL_GC_STRESS : RINGTAIL_PORTABLE);
  return EXIT_SUCCESS;
}
