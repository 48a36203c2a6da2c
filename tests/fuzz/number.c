/* Fuzzes the number parser. Whatever it accepts must come back the same when it is printed and
 * parsed again, and a plain decimal must be the double that the C library makes of it. */
#include "fuzz.h"

#include "builtins/equivalence.h"
#include "builtins/number_text.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_ROUND_TRIP = 1 << 12 };

static void check_round_trip(instance *rt, value number, int radix) {
  size_t length;
  const char *text = number_format(rt, number, radix, &length);
  if (length > LONGEST_ROUND_TRIP) return;
  value again = number_parse(rt, text, length, radix);
  if (!is_true(again)) fuzz_fail("a printed number is not a number", text);
  if (!is_eqv(number, again) && !strstr(text, "nan"))
    fuzz_fail("a printed number is another number", text);
}

static void check_against_libc(instance *rt, struct input input, value number) {
  const char *text = arena_copy(&rt->scratch, input.text, input.length);
  if (strspn(text, "0123456789+-.eE") != input.length || !strpbrk(text, ".eE")) return;
  char *end;
  double expected = strtod(text, &end);
  if (*end) {
    if (is_true(number)) fuzz_fail("a malformed decimal is accepted", text);
  } else if (!is_flonum(number) || flonum_value(number) != expected ||
             !signbit(flonum_value(number)) != !signbit(expected)) {
    fuzz_fail("a decimal differs from strtod's", text);
  }
}

void fuzz_one(instance *rt, struct input input) {
  static const int radixes[] = {2, 8, 10, 16};
  for (size_t i = 0; i < COUNT_OF(radixes); i++) {
    value number = number_parse(rt, input.text, input.length, radixes[i]);
    if (radixes[i] == 10) check_against_libc(rt, input, number);
    if (is_true(number)) check_round_trip(rt, number, radixes[i]);
  }
}
