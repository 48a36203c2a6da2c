/* Conversions, handles, host objects, ports and the description of errors. */
#include "harness.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void test_conversions(ringtail *scheme) {
  ringtail_value items[] = {ringtail_integer(scheme, INT64_MIN),
                            ringtail_integer(scheme, -7),
                            ringtail_double(scheme, 1e300),
                            ringtail_double(scheme, 0.5),
                            ringtail_char(scheme, 0x3bb),
                            ringtail_boolean(scheme, false),
                            ringtail_string(scheme, "h\xc3\xa9\xff"),
                            ringtail_symbol(scheme, "a b"),
                            ringtail_bytevector(scheme, "\1\0\2", 3),
                            ringtail_list(scheme, 0, NULL)};
  ringtail_value list = ringtail_list(scheme, 10, items);
  CHECK_TEXT(
      ringtail_write(scheme, ringtail_cons(scheme, list, ringtail_vector(scheme, 1, items))),
      "((-9223372036854775808 -7 1.0e+300 0.5 #\\λ #f \"hé\xef\xbf\xbd\" |a b| #u8(1 0 2) ()) . "
      "#(-9223372036854775808))");
  static const ringtail_type types[] = {
      RINGTAIL_TYPE_INTEGER,    RINGTAIL_TYPE_INTEGER, RINGTAIL_TYPE_DOUBLE, RINGTAIL_TYPE_DOUBLE,
      RINGTAIL_TYPE_CHAR,       RINGTAIL_TYPE_BOOLEAN, RINGTAIL_TYPE_STRING, RINGTAIL_TYPE_SYMBOL,
      RINGTAIL_TYPE_BYTEVECTOR, RINGTAIL_TYPE_NULL};
  size_t length = 0;
  CHECK(!ringtail_length(scheme, list, &length) && length == 10);
  for (size_t i = 0; i < 10; i++) {
    CHECK(ringtail_type_of(scheme, items[i]) == types[i]);
    CHECK(ringtail_is_eq(scheme, ringtail_ref(scheme, list, i), items[i]));
    CHECK(ringtail_is_true(scheme, items[i]) == (i != 5));
  }
  int64_t integer = 0;
  double real = 0;
  uint32_t character = 0;
  CHECK(!ringtail_to_integer(scheme, ringtail_car(scheme, list), &integer) && integer == INT64_MIN);
  CHECK(!ringtail_to_double(scheme, value_of(scheme, "1/4"), &real) && real == 0.25);
  CHECK(!ringtail_to_char(scheme, items[4], &character) && character == 0x3bb);
  CHECK_TEXT(ringtail_to_string(scheme, items[7], NULL), "a b");
  const void *bytes = ringtail_to_bytes(scheme, items[8], &length);
  CHECK(length == 3 && !memcmp(bytes, "\1\0\2", 3));
  ringtail_value several = value_of(scheme, "(values 1 'two)");
  CHECK(ringtail_type_of(scheme, several) == RINGTAIL_TYPE_VALUES);
  CHECK_TEXT(ringtail_write(scheme, ringtail_ref(scheme, several, 1)), "two");

  CHECK(ringtail_to_integer(scheme, value_of(scheme, "(expt 2 63)"), &integer) == RINGTAIL_ERROR);
  CHECK_ERROR(scheme, RINGTAIL_ERROR, "ringtail_to_integer: expected a 64-bit exact integer, got");
  ringtail_value with_null = ringtail_string_sized(scheme, "a\0b", 3);
  CHECK(ringtail_to_string(scheme, with_null, &length) && length == 3);
  CHECK(!ringtail_to_string(scheme, with_null, NULL));
  CHECK_ERROR(scheme, RINGTAIL_ERROR, "without a null character");
  CHECK(!ringtail_char(scheme, 0xd800));
  CHECK(!ringtail_ref(scheme, list, 10));
  CHECK_ERROR(scheme, RINGTAIL_ERROR, "index 10 is out of range");
  CHECK(!ringtail_cons(scheme, ringtail_cdr(scheme, items[1]), list));
  CHECK_ERROR(scheme, RINGTAIL_ERROR, "ringtail_cdr: expected a pair, got -7");
}

static void test_handles(ringtail *scheme) {
  ringtail_scope scope = ringtail_open_scope(scheme);
  ringtail_value ended = value_of(scheme, "(list 1 2)"), kept = ringtail_keep(scheme, ended);
  ringtail_value survivor = ringtail_close_scope(scheme, scope, ringtail_string(scheme, "alive"));
  CHECK_EVAL(scheme, "(do ((i 0 (+ i 1))) ((= i 200) i) (make-vector 20000))", "200");
  CHECK_TEXT(ringtail_write(scheme, kept), "(1 2)");
  CHECK_TEXT(ringtail_to_string(scheme, survivor, NULL), "alive");
  CHECK(!ringtail_write(scheme, ended));
  CHECK_ERROR(scheme, RINGTAIL_ERROR, "has ended");
  ringtail_release(scheme, kept);
  ringtail_release(scheme, kept);
  ringtail_value first = ringtail_keep(scheme, survivor), second = ringtail_keep(scheme, survivor);
  CHECK(first != second && ringtail_is_eq(scheme, first, second));
  CHECK(ringtail_type_of(scheme, kept) == RINGTAIL_TYPE_INVALID);
}

static void count_finalization(void *data) { ++*(int *)data; }
static const ringtail_class counted = {"counted", count_finalization, 1 << 20};
static const ringtail_class other = {"other", NULL, 0};

static void test_objects(unsigned flags) {
  ringtail *scheme = make_instance((ringtail_options){.flags = flags});
  int dropped = 0, held = 0;
  ringtail_value object = ringtail_object(scheme, &counted, &held);
  for (int i = 0; i < 100; i++) {
    ringtail_scope scope = ringtail_open_scope(scheme);
    CHECK(ringtail_object(scheme, &counted, &dropped));
    ringtail_close_scope(scheme, scope, NULL);
  }
  CHECK(dropped > 50 && held == 0);
  CHECK_TEXT(ringtail_write(scheme, object), "#<counted>");
  CHECK(ringtail_to_object(scheme, object, &counted) == &held);
  CHECK(!ringtail_is_object(scheme, object, &other) && !ringtail_to_object(scheme, object, &other));
  CHECK_ERROR(scheme, RINGTAIL_ERROR, "expected an object of class other, got #<counted>");
  ringtail_destroy(scheme);
  CHECK(dropped == 100 && held == 1);
}

/* These two move one byte at a time. */
static ptrdiff_t append_byte(void *data, const char *bytes, size_t size) {
  strncat(data, bytes, 1);
  return size > 0;
}

static ptrdiff_t take_byte(void *data, char *bytes, size_t size) {
  const char **next = data;
  if (!size || !**next) return 0;
  *bytes = *(*next)++;
  return 1;
}

static ptrdiff_t refuse_bytes(void *data, const char *bytes, size_t size) {
  (void)bytes, (void)size;
  CHECK(!ringtail_string(data, "a writer may not use the instance"));
  errno = ENOSPC;
  return -1;
}

static void test_ports(unsigned flags) {
  ringtail *scheme = make_instance((ringtail_options){.flags = flags});
  char output[64] = "", errors[64] = "";
  const char *input = "(\"λ\" 1) rest";
  CHECK(!ringtail_redirect_input(scheme, take_byte, &input));
  CHECK(!ringtail_redirect_output(scheme, append_byte, output));
  CHECK(!ringtail_redirect_errors(scheme, append_byte, errors));
  CHECK_EVAL(scheme, "(write (read)) (display 'oh (current-error-port)) (read-line)", "\" rest\"");
  CHECK_FAILS(scheme, "(begin (display '!) (car 1))", RINGTAIL_ERROR, "car");
  CHECK_TEXT(output, "(\"λ\" 1)!");
  CHECK_TEXT(errors, "oh");
  CHECK(!ringtail_redirect_output(scheme, refuse_bytes, scheme));
  CHECK_FAILS(scheme, "(display 1)", RINGTAIL_ERROR, "cannot write to standard output: No space");
  ringtail_destroy(scheme);
}

static void test_errors(ringtail *scheme) {
  static const char text[] = "(define (price row) (car row))\n"
                             "(define (lookup row) (price row))\n"
                             "(define (total row) (+ 1 (call-back lookup row)))\n"
                             "(total 5)";
  ringtail_value result;
  CHECK(ringtail_eval_named(scheme, "orders", text, strlen(text), &result) && !result);
  const ringtail_error *error = ringtail_last_error(scheme);
  CHECK_TEXT(error->message, "car: expected a pair, got 5");
  CHECK_TEXT(error->file, "orders");
  CHECK(error->line == 1 && error->column == 21 && error->frame_count == 3);
  CHECK_TEXT(error->frames[0].procedure, "price");
  CHECK_TEXT(error->frames[1].procedure, "lookup");
  CHECK_TEXT(error->frames[2].procedure, "total");
  CHECK(error->frames[1].is_tail_call && !error->frames[2].is_tail_call);
  CHECK(error->frames[2].line == 3 && strstr(error->report, "tail-called by lookup"));

  CHECK_FAILS(scheme, "(raise '(a b))", RINGTAIL_ERROR, "(a b)");
  CHECK_TEXT(ringtail_write(scheme, ringtail_last_raised(scheme)), "(a b)");
  CHECK_FAILS(scheme, "1\n  (if)", RINGTAIL_ERROR, "if");
  CHECK(ringtail_last_error(scheme)->line == 2);
  CHECK_FAILS(scheme, "(exit 3)", RINGTAIL_EXITED, "status 3");
  CHECK(ringtail_last_error(scheme)->exit_status == 3 && !ringtail_last_raised(scheme));
  CHECK(ringtail_lookup(scheme, "(exit)", &result) == RINGTAIL_ERROR);
  CHECK_ERROR(scheme, RINGTAIL_ERROR, "unbound variable: |(exit)|");
  CHECK(ringtail_eval_file(scheme, "data/absent.scm", NULL) == RINGTAIL_ERROR);
  CHECK_ERROR(scheme, RINGTAIL_ERROR, "cannot read data/absent.scm: No such file");
  CHECK(!ringtail_eval_file(scheme, "data/secret.scm", NULL));
  CHECK(!ringtail_lookup(scheme, "secret", &result));
  CHECK_TEXT(ringtail_write(scheme, result), "42");
}

void run_tests(unsigned flags) {
  ringtail *scheme = make_instance((ringtail_options){.flags = flags});
  test_conversions(scheme);
  test_handles(scheme);
  test_errors(scheme);
  ringtail_destroy(scheme);
  test_objects(flags);
  test_ports(flags);
}
