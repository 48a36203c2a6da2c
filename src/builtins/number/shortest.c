/* Finds the shortest decimal for a double.
 *
 * The reals that round to the double form an interval. Its ends and the double itself are scaled
 * by a power of ten into words, and digits are dropped for as long as the interval still holds an
 * integer. That is the plan of Adams's Ryu, but the scaling here is exact and needs no table: for
 * everyday magnitudes the power fits in a limb or two. */
#include "builtins/number/shortest.h"

#include "builtins/number/limbs.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
  FRACTION_BITS = DBL_MANT_DIG - 1,
  LEAST_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG,
  /* A word times 5^326 or 2^680, the largest factors that are needed, fits with room to spare. */
  SCALE_LIMBS = 16,
};

/* The factor 2^twos * 5^fives. `power` holds 5^|fives|. */
struct factor {
  int twos, fives;
  mp_size_t size;
  mp_limb_t power[SCALE_LIMBS];
};

static void make_factor(struct factor *factor, int twos, int fives) {
  factor->twos = twos;
  factor->fives = fives;
  factor->size = 1;
  factor->power[0] = 1;
  for (int left = abs(fives); left > 0;) {
    mp_limb_t step = 1;
    for (; left > 0 && step <= UINT64_MAX / 5; left--) step *= 5;
    mp_limb_t carry = mpn_mul_1(factor->power, factor->power, factor->size, step);
    if (carry) factor->power[factor->size++] = carry;
  }
}

/* The floor of n * factor, which must fit in a word. `whole` says whether nothing was cut off. */
static uint64_t scale(uint64_t n, const struct factor *factor, bool *whole) {
  mp_limb_t wide[SCALE_LIMBS] = {0};
  int limb = abs(factor->twos) / LIMB_BITS, bit = abs(factor->twos) % LIMB_BITS;
  if (factor->fives >= 0) {
    wide[factor->size] = mpn_mul_1(wide, factor->power, factor->size, n);
    *whole = __builtin_ctzll(n) + factor->twos >= 0;
    if (factor->twos >= 0) return wide[0] << factor->twos;
    return wide[limb] >> bit | wide[limb + 1] << (LIMB_BITS - 1 - bit) << 1;
  }
  /* The double is large, so `twos` is positive. */
  wide[limb] = n << bit;
  wide[limb + 1] = n >> (LIMB_BITS - 1 - bit) >> 1;
  mp_limb_t quotient[SCALE_LIMBS], rest[SCALE_LIMBS];
  mpn_tdiv_qr(quotient, rest, 0, wide, limb + 2, factor->power, factor->size);
  *whole = mpn_zero_p(rest, factor->size);
  return quotient[0];
}

struct decimal shortest_decimal(double x) {
  uint64_t bits, hidden_bit = (uint64_t)1 << FRACTION_BITS;
  memcpy(&bits, &x, sizeof bits);
  uint64_t fraction = bits & (hidden_bit - 1);
  int biased = (int)(bits >> FRACTION_BITS);
  uint64_t significand = biased > 0 ? fraction | hidden_bit : fraction;

  /* Counted in quarters of the last place, the interval's ends are integers. It reaches half way
   * to each neighbour, and the one below a power of two is nearer. Reading rounds ties to even. */
  int quarter = (biased > 0 ? biased - 1 : 0) + LEAST_EXPONENT - 2;
  uint64_t centre = 4 * significand, reach_down = fraction == 0 && biased > 1 ? 1 : 2;
  bool owns_ends = significand % 2 == 0;

  /* A quarter becomes 10 to 100 units: all fits in a word, and at least one digit will go. */
  int exponent = (int)floor(quarter * (M_LN2 / M_LN10)) - 1;
  struct factor factor;
  make_factor(&factor, quarter - exponent, -exponent);
  bool low_whole, high_whole, whole;
  uint64_t low = scale(centre - reach_down, &factor, &low_whole);
  uint64_t high = scale(centre + 2, &factor, &high_whole);
  uint64_t digits = scale(centre, &factor, &whole);
  if (!(low_whole && owns_ends)) low++;
  if (high_whole && !owns_ends) high--;

  uint64_t dropped = 0;
  while ((low + 9) / 10 <= high / 10) {
    low = (low + 9) / 10;
    high /= 10;
    whole = whole && dropped == 0;
    dropped = digits % 10;
    digits /= 10;
    exponent++;
  }
  if (dropped > 5 || (dropped == 5 && (!whole || digits % 2 == 1))) digits++;
  return (struct decimal){digits < low ? low : digits > high ? high : digits, exponent};
}
