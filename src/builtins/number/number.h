/* What the rest of Ringtail needs of the numeric tower.
 *
 * Invariants: every number has one representation. An integer is a fixnum if it can be. A ratio is
 * in lowest terms, with a denominator above 1. The parts of a complex number are both flonums, or
 * both exact with an imaginary part that is not zero. */
#ifndef RINGTAIL_BUILTINS_NUMBER_NUMBER_H
#define RINGTAIL_BUILTINS_NUMBER_NUMBER_H

#include "runtime/value.h"

/* The most bits in the magnitude of an exact integer: about 80 million decimal digits. */
enum { INTEGER_BIT_LIMIT = 1 << 28 };

static inline bool is_number(value v) {
  if (is_fixnum(v) || is_immediate_flonum(v)) return true;
  if (!has_tag(v, TAG_OBJECT)) return false;
  enum object_kind kind = object_kind(v);
  return kind == OBJECT_FLONUM || kind == OBJECT_BIGNUM || kind == OBJECT_RATIO ||
         kind == OBJECT_COMPLEX;
}

value make_integer(instance *rt, int64_t n);

/* False unless `v`, which may be any value, is an exact integer that fits. */
bool integer_to_int64(value v, int64_t *result);

/* The double nearest to `v`. Raises unless `v` is a real number. May allocate. */
double real_to_double(instance *rt, value v);

/* Both must be numbers. Flonums are the same when their bits are, or when both are NaN. */
bool numbers_eqv(value a, value b);

#endif
