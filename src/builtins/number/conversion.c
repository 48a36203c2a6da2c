/* Conversion between exact and inexact numbers.
 *
 * A double converts to the rational that it is. A rational converts to the nearest double, ties
 * to even, with a single rounding: its leading bits are found exactly, along with whether any
 * others follow, and only then cut down. */
#include "builtins/number/limbs.h"
#include "builtins/number/tower.h"

enum {
  /* The smallest double is 2 to this power. */
  LEAST_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG,
  /* More than a double holds, and few enough that one more still fits in a fixnum. */
  WORKING_BITS = 58,
};

/* A magnitude of bits * 2^exponent, or if `more` is set, less than 2^exponent above that. The top
 * bit of `bits` is set. */
struct leading_bits {
  uint64_t bits;
  int64_t exponent;
  bool more;
};

static struct leading_bits normalise(uint64_t bits, int64_t exponent, bool more) {
  int zeros = __builtin_clzll(bits);
  return (struct leading_bits){bits << zeros, exponent - zeros, more};
}

static double round_to_double(struct leading_bits x) {
  if (x.exponent > DBL_MAX_EXP) return INFINITY;
  int64_t dropped = LIMB_BITS - DBL_MANT_DIG;
  if (x.exponent + dropped < LEAST_EXPONENT) dropped = LEAST_EXPONENT - x.exponent;
  if (dropped > LIMB_BITS) return 0.0;
  uint64_t half = (uint64_t)1 << (dropped - 1), kept = x.bits >> (dropped - 1) >> 1;
  if (x.bits & half && (x.more || x.bits & (half - 1) || kept & 1)) kept++;
  return ldexp((double)kept, (int)(x.exponent + dropped));
}

static struct leading_bits integer_leading_bits(value n) {
  struct view x;
  view_integer(&x, n);
  struct leading_bits top = normalise(x.limbs[x.size - 1], (x.size - 1) * LIMB_BITS, false);
  if (x.size == 1) return top;
  int borrowed = __builtin_clzll(x.limbs[x.size - 1]);
  if (borrowed > 0) top.bits |= x.limbs[x.size - 2] >> (LIMB_BITS - borrowed);
  top.more = (int64_t)mpn_scan1(x.limbs, 0) < top.exponent;
  return top;
}

/* The base 2 logarithm of the magnitude of `q`, to within 1. */
static int64_t rough_exponent(value q) {
  return integer_bits(rational_numerator(q)) - integer_bits(rational_denominator(q));
}

/* q * 2^shift, truncated. `rest` is zero only if nothing was cut off. */
static value scale(instance *rt, value q, int64_t shift, value *rest) {
  value top = integer_shift(rt, rational_numerator(q), shift > 0 ? shift : 0);
  value bottom = integer_shift(rt, rational_denominator(q), shift < 0 ? -shift : 0);
  value whole;
  integer_truncate_divide(rt, top, bottom, &whole, rest);
  return whole;
}

static struct leading_bits rational_leading_bits(instance *rt, value q) {
  if (!is_ratio(q)) return integer_leading_bits(q);
  int64_t shift = WORKING_BITS - rough_exponent(q);
  value rest, whole = scale(rt, q, shift, &rest);
  return normalise(magnitude_of(fixnum_value(whole)), -shift, !same(rest, ZERO));
}

double real_to_double(instance *rt, value v) {
  if (is_flonum(v)) return flonum_value(v);
  if (is_fixnum(v)) return (double)fixnum_value(v);
  expect_real(rt, v);
  value top = rational_numerator(v), bottom = rational_denominator(v);
  if (integer_bits(top) <= DBL_MANT_DIG && integer_bits(bottom) <= DBL_MANT_DIG)
    return (double)fixnum_value(top) / (double)fixnum_value(bottom);
  return integer_sign(top) * round_to_double(rational_leading_bits(rt, v));
}

double rational_frexp(instance *rt, value q, int64_t *exponent) {
  struct leading_bits x = rational_leading_bits(rt, q);
  *exponent = x.exponent + LIMB_BITS;
  x.exponent = -LIMB_BITS;
  return rational_sign(q) * round_to_double(x);
}

double rational_irrational_sqrt(instance *rt, value q) {
  if (!is_ratio(q) && integer_bits(q) <= DBL_MANT_DIG) return sqrt((double)fixnum_value(q));
  int64_t shift = WORKING_BITS - rough_exponent(q) / 2;
  value root = integer_sqrt(rt, scale(rt, q, 2 * shift, NULL), NULL);
  return round_to_double(normalise((uint64_t)fixnum_value(root), -shift, true));
}

uint64_t double_split(double x, int *exponent) {
  uint64_t bits = (uint64_t)ldexp(frexp(fabs(x), exponent), DBL_MANT_DIG);
  int zeros = __builtin_ctzll(bits);
  *exponent += zeros - DBL_MANT_DIG;
  return bits >> zeros;
}

value double_to_rational(instance *rt, double x) {
  if (fabs(x) < (double)FIXNUM_MAX && (double)(int64_t)x == x) return make_fixnum((int64_t)x);
  if (!isfinite(x)) raise_expected(rt, "a finite number", make_flonum(rt, x));
  int exponent;
  value odd = integer_from_limb(rt, double_split(x, &exponent), x < 0);
  if (exponent >= 0) return integer_shift(rt, odd, exponent);
  return rational_from_coprime(rt, odd, integer_shift(rt, ONE, -exponent));
}

value number_to_exact(instance *rt, value z) {
  if (is_flonum(z)) return double_to_rational(rt, flonum_value(z));
  if (number_is_exact(z)) return z;
  value real = double_to_rational(rt, flonum_value(number_real_part(z)));
  return make_rectangular(rt, real, double_to_rational(rt, flonum_value(number_imaginary_part(z))));
}

value number_to_inexact(instance *rt, value z) {
  if (!number_is_exact(z)) return z;
  if (is_complex(z)) return complex_from_c(rt, number_to_c(rt, z));
  return make_flonum(rt, real_to_double(rt, z));
}
