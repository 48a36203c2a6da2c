/* What the tests of libringtail share. They use the public header alone.
 *
 * Each test is a program that defines run_tests, and is run once for each engine and under
 * RINGTAIL_GC_STRESS, with this folder as the current directory. */
#ifndef RINGTAIL_TESTS_HARNESS_H
#define RINGTAIL_TESTS_HARNESS_H

#include <ringtail.h>

#define HOST_FUNCTION(name)                                                                        \
  static ringtail_value name(ringtail *scheme, __attribute__((unused)) size_t count,               \
                             __attribute__((unused)) const ringtail_value *arguments,              \
                             __attribute__((unused)) void *data)

/* Gets the flags of this run, to put in the options of each instance. */
void run_tests(unsigned flags);

/* These end the test if they fail. */
#define CHECK(condition) check_that(condition, #condition, __LINE__)
#define CHECK_TEXT(actual, expected) check_text(actual, expected, __LINE__)
/* Evaluates `code`, and compares what `write` prints. */
#define CHECK_EVAL(scheme, code, expected) check_eval(scheme, code, expected, __LINE__)
/* The latest failure has this status, and a message that contains `text`. */
#define CHECK_ERROR(scheme, status, text) check_error(scheme, status, text, __LINE__)
#define CHECK_FAILS(scheme, code, status, text)                                                    \
  (CHECK(ringtail_eval(scheme, code, NULL) == (status)), CHECK_ERROR(scheme, status, text))

void check_that(bool holds, const char *what, int line);
void check_text(const char *actual, const char *expected, int line);
void check_eval(ringtail *scheme, const char *code, const char *expected, int line);
void check_error(ringtail *scheme, ringtail_status status, const char *text, int line);

/* An instance with two host functions. (call-back procedure argument ...) passes on a failure, and
 * (attempt thunk) swallows one and gives its status. */
ringtail *make_instance(ringtail_options options);
ringtail_value value_of(ringtail *scheme, const char *code);
void define_function(ringtail *scheme, const char *name, ringtail_callback *callback, size_t least,
                     size_t most, void *data);

#endif
