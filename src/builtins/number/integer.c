/* Arithmetic on exact integers. Each operation tries machine words first, then GMP. */
#include "builtins/number/limbs.h"

#include <math.h>

/* A result that nobody wants goes on the C stack up to this size. */
enum { STACK_LIMBS = 256 };

static int compare_magnitudes(const struct view *a, const struct view *b) {
  if (a->size != b->size) return a->size < b->size ? -1 : 1;
  int order = mpn_cmp(a->limbs, b->limbs, a->size);
  return (order > 0) - (order < 0);
}

int integer_compare(value a, value b) {
  if (both_fixnums(a, b))
    return (fixnum_value(a) > fixnum_value(b)) - (fixnum_value(a) < fixnum_value(b));
  struct view x, y;
  view_integer(&x, a);
  view_integer(&y, b);
  if (x.negative != y.negative) return x.negative ? -1 : 1;
  return x.negative ? compare_magnitudes(&y, &x) : compare_magnitudes(&x, &y);
}

value integer_negate(instance *rt, value n) {
  if (is_fixnum(n)) return make_integer(rt, -fixnum_value(n));
  struct view x;
  view_integer(&x, n);
  struct bignum *room = bignum_allocate(rt, x.size);
  mpn_copyi(bignum_limbs(room), x.limbs, x.size);
  return bignum_finish(rt, room, x.size, !x.negative);
}

value integer_abs(instance *rt, value n) { return integer_sign(n) < 0 ? integer_negate(rt, n) : n; }

static value add_or_subtract(instance *rt, value a, value b, bool subtract) {
  if (same(b, ZERO)) return a;
  if (same(a, ZERO)) return subtract ? integer_negate(rt, b) : b;
  struct view x, y;
  view_integer(&x, a);
  view_integer(&y, b);
  y.negative ^= subtract;

  bool same_sign = x.negative == y.negative;
  bool swap = same_sign ? x.size < y.size : compare_magnitudes(&x, &y) < 0;
  const struct view *large = swap ? &y : &x, *small = swap ? &x : &y;
  struct bignum *room = bignum_allocate(rt, large->size + same_sign);
  mp_limb_t *limbs = bignum_limbs(room);
  if (same_sign)
    limbs[large->size] = mpn_add(limbs, large->limbs, large->size, small->limbs, small->size);
  else
    mpn_sub(limbs, large->limbs, large->size, small->limbs, small->size);
  return bignum_finish(rt, room, large->size + same_sign, large->negative);
}

value integer_add(instance *rt, value a, value b) {
  if (both_fixnums(a, b)) return make_integer(rt, fixnum_value(a) + fixnum_value(b));
  return add_or_subtract(rt, a, b, false);
}

value integer_subtract(instance *rt, value a, value b) {
  if (both_fixnums(a, b)) return make_integer(rt, fixnum_value(a) - fixnum_value(b));
  return add_or_subtract(rt, a, b, true);
}

value integer_multiply(instance *rt, value a, value b) {
  int64_t product;
  if (both_fixnums(a, b) && !__builtin_mul_overflow(fixnum_value(a), fixnum_value(b), &product))
    return make_integer(rt, product);
  if (same(a, ZERO) || same(b, ONE)) return a;
  if (same(b, ZERO) || same(a, ONE)) return b;
  struct view x, y;
  view_integer(&x, a);
  view_integer(&y, b);

  const struct view *large = x.size < y.size ? &y : &x, *small = x.size < y.size ? &x : &y;
  mp_size_t size = x.size + y.size;
  struct bignum *room = bignum_allocate(rt, size);
  mp_limb_t *limbs = bignum_limbs(room);
  if (small->size == 1) {
    limbs[size - 1] = mpn_mul_1(limbs, large->limbs, large->size, small->limbs[0]);
  } else {
    gmp_reserve(rt, size);
    if (same(a, b))
      mpn_sqr(limbs, x.limbs, x.size);
    else
      mpn_mul(limbs, large->limbs, large->size, small->limbs, small->size);
  }
  return bignum_finish(rt, room, size, x.negative != y.negative);
}

static void divide_by_limb(instance *rt, const struct view *x, const struct view *y,
                           value *quotient, value *remainder) {
  mp_limb_t rest;
  if (quotient) {
    struct bignum *room = bignum_allocate(rt, x->size);
    rest = mpn_divrem_1(bignum_limbs(room), 0, x->limbs, x->size, y->limbs[0]);
    *quotient = bignum_finish(rt, room, x->size, x->negative != y->negative);
  } else {
    rest = mpn_mod_1(x->limbs, x->size, y->limbs[0]);
  }
  if (remainder) *remainder = integer_from_limb(rt, rest, x->negative);
}

static void divide_by_limbs(instance *rt, const struct view *x, const struct view *y,
                            value *quotient, value *remainder) {
  mp_size_t quotient_size = x->size - y->size + 1;
  mp_limb_t unwanted[STACK_LIMBS];
  struct bignum *whole = NULL, *rest = NULL;
  if (quotient || quotient_size > STACK_LIMBS) whole = bignum_allocate(rt, quotient_size);
  if (remainder || y->size > STACK_LIMBS || !whole) rest = bignum_allocate(rt, y->size);
  gmp_reserve(rt, x->size);
  mpn_tdiv_qr(whole ? bignum_limbs(whole) : unwanted, rest ? bignum_limbs(rest) : unwanted, 0,
              x->limbs, x->size, y->limbs, y->size);
  if (quotient) *quotient = bignum_finish(rt, whole, quotient_size, x->negative != y->negative);
  if (remainder) *remainder = bignum_finish(rt, rest, y->size, x->negative);
}

void integer_truncate_divide(instance *rt, value a, value b, value *quotient, value *remainder) {
  int64_t word = fixnum_value(b);
  if (is_fixnum(b) && word == 0) raise_division_by_zero(rt);
  if (both_fixnums(a, b)) {
    if (quotient) *quotient = make_integer(rt, fixnum_value(a) / word);
    if (remainder) *remainder = make_fixnum(fixnum_value(a) % word);
    return;
  }
  struct view x, y;
  view_integer(&x, a);
  view_integer(&y, b);
  if (x.size < y.size) {
    if (quotient) *quotient = ZERO;
    if (remainder) *remainder = a;
  } else if (y.size == 1) {
    divide_by_limb(rt, &x, &y, quotient, remainder);
  } else {
    divide_by_limbs(rt, &x, &y, quotient, remainder);
  }
}

void integer_floor_divide(instance *rt, value a, value b, value *quotient, value *remainder) {
  if (integer_sign(a) == integer_sign(b)) {
    integer_truncate_divide(rt, a, b, quotient, remainder);
    return;
  }
  value rest;
  integer_truncate_divide(rt, a, b, quotient, &rest);
  bool whole = same(rest, ZERO);
  if (quotient && !whole) *quotient = integer_subtract(rt, *quotient, ONE);
  if (remainder) *remainder = whole ? ZERO : integer_add(rt, rest, b);
}

value integer_quotient(instance *rt, value a, value b) {
  if (same(b, ONE)) return a;
  value quotient;
  integer_truncate_divide(rt, a, b, &quotient, NULL);
  return quotient;
}

value integer_gcd(instance *rt, value a, value b) {
  if (same(a, ONE) || same(b, ONE)) return ONE;
  if (same(a, ZERO)) return integer_abs(rt, b);
  if (same(b, ZERO)) return integer_abs(rt, a);
  struct view x, y;
  view_integer(&x, a);
  view_integer(&y, b);
  if (y.size == 1) return integer_from_limb(rt, mpn_gcd_1(x.limbs, x.size, y.limbs[0]), false);
  if (x.size == 1) return integer_from_limb(rt, mpn_gcd_1(y.limbs, y.size, x.limbs[0]), false);

  struct bignum *room = bignum_allocate(rt, x.size < y.size ? x.size : y.size);
  gmp_reserve(rt, x.size + y.size);
  mpz_t first, second, result;
  mpz_init(result);
  mpz_gcd(result, view_as_mpz(first, &x), view_as_mpz(second, &y));
  return bignum_finish_mpz(rt, room, result);
}

/* False if the power does not fit. */
static bool word_power(int64_t base, uint64_t exponent, int64_t *result) {
  *result = 1;
  for (;;) {
    if (exponent & 1 && __builtin_mul_overflow(*result, base, result)) return false;
    exponent >>= 1;
    if (exponent == 0) return true;
    if (__builtin_mul_overflow(base, base, &base)) return false;
  }
}

value integer_power(instance *rt, value base, uint64_t exponent) {
  int64_t word;
  if (is_fixnum(base) && word_power(fixnum_value(base), exponent, &word))
    return make_integer(rt, word);
  if (exponent <= 2)
    return exponent == 0 ? ONE : integer_multiply(rt, base, exponent == 1 ? ONE : base);
  struct view x;
  view_integer(&x, base);
  mpz_t storage, result;
  mpz_srcptr source = view_as_mpz(storage, &x);

  /* The estimate errs by far less than a bit. */
  long scale;
  double fraction = fabs(mpz_get_d_2exp(&scale, source));
  double bits = (log2(fraction) + (double)scale) * (double)exponent;
  if (bits > INTEGER_BIT_LIMIT + 1.0) raise_integer_too_large(rt);
  if (same(base, make_fixnum(2))) return integer_shift(rt, ONE, (int64_t)exponent);

  struct bignum *room = bignum_allocate(rt, (mp_size_t)(bits / LIMB_BITS) + 2);
  gmp_reserve(rt, room->size);
  mpz_init(result);
  mpz_pow_ui(result, source, exponent);
  return bignum_finish_mpz(rt, room, result);
}

value integer_sqrt(instance *rt, value n, bool *exact) {
  if (is_fixnum(n)) {
    /* Rounding to a double can carry the root up to the next integer, never down past one. */
    int64_t root = (int64_t)sqrt((double)fixnum_value(n));
    if (root * root > fixnum_value(n)) root--;
    if (exact) *exact = root * root == fixnum_value(n);
    return make_fixnum(root);
  }
  struct view x;
  view_integer(&x, n);
  mp_size_t size = (x.size + 1) / 2;
  struct bignum *room = bignum_allocate(rt, size);
  gmp_reserve(rt, x.size);
  bool has_remainder = mpn_sqrtrem(bignum_limbs(room), NULL, x.limbs, x.size) != 0;
  if (exact) *exact = !has_remainder;
  return bignum_finish(rt, room, size, false);
}

value integer_root(instance *rt, value n, uint64_t degree, bool *exact) {
  if (degree >= (uint64_t)integer_bits(n)) {
    *exact = same(n, ZERO) || same(n, ONE);
    return *exact ? n : ONE;
  }
  struct view x;
  view_integer(&x, n);
  struct bignum *room = bignum_allocate(rt, x.size / (mp_size_t)degree + 1);
  gmp_reserve(rt, x.size);
  mpz_t storage, result;
  mpz_init(result);
  *exact = mpz_root(result, view_as_mpz(storage, &x), degree) != 0;
  return bignum_finish_mpz(rt, room, result);
}
