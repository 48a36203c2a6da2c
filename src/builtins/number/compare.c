/* Comparison of numbers.
 *
 * A double is compared with an exact number as the rational that it is, which keeps the order
 * transitive. Nothing here allocates on the heap. */
#include "builtins/number/limbs.h"
#include "builtins/number/tower.h"

/* Enough for the numerator or the denominator of any double. */
enum { DOUBLE_LIMBS = (DBL_MANT_DIG - DBL_MIN_EXP) / LIMB_BITS + 2 };

/* A finite real as a read-only mpq. It points into itself. */
struct fraction {
  mpq_t number;
  struct view top, bottom;
  mp_limb_t shifted[DOUBLE_LIMBS];
};

/* Shifts a view of one limb to the left, into `limbs`. */
static void shift_view(struct view *view, int count, mp_limb_t *limbs) {
  int zeros = count / LIMB_BITS, bits = count % LIMB_BITS;
  mp_limb_t word = view->limbs[0];
  memset(limbs, 0, (size_t)zeros * sizeof *limbs);
  limbs[zeros] = word << bits;
  limbs[zeros + 1] = word >> (LIMB_BITS - 1 - bits) >> 1;
  view->limbs = limbs;
  view->size = zeros + (limbs[zeros + 1] ? 2 : 1);
}

/* `x` is not zero. */
static void view_fraction(struct fraction *fraction, value x) {
  if (is_flonum(x)) {
    int exponent;
    int64_t odd = (int64_t)double_split(flonum_value(x), &exponent);
    view_integer(&fraction->top, make_fixnum(flonum_value(x) < 0 ? -odd : odd));
    view_integer(&fraction->bottom, ONE);
    if (exponent > 0) shift_view(&fraction->top, exponent, fraction->shifted);
    if (exponent < 0) shift_view(&fraction->bottom, -exponent, fraction->shifted);
  } else {
    view_integer(&fraction->top, rational_numerator(x));
    view_integer(&fraction->bottom, rational_denominator(x));
  }
  view_as_mpz(mpq_numref(fraction->number), &fraction->top);
  view_as_mpz(mpq_denref(fraction->number), &fraction->bottom);
}

static enum order order_of(int difference) { return (difference > 0) - (difference < 0); }

static enum order compare_doubles(double a, double b) {
  return a < b ? ORDER_LESS : a > b ? ORDER_GREATER : a == b ? ORDER_EQUAL : ORDER_NONE;
}

static bool fits_double(value x) {
  return is_flonum(x) || (is_fixnum(x) && magnitude_of(fixnum_value(x)) >> DBL_MANT_DIG == 0);
}

enum order real_sign(value x) {
  return is_flonum(x) ? compare_doubles(flonum_value(x), 0) : order_of(rational_sign(x));
}

enum order real_compare(instance *rt, value a, value b) {
  if (is_exact_integer(a) && is_exact_integer(b)) return order_of(integer_compare(a, b));
  if (fits_double(a) && fits_double(b))
    return compare_doubles(real_to_double(rt, a), real_to_double(rt, b));

  /* From here on, at least one of them is exact and not zero. */
  if (!real_is_finite(a)) return compare_doubles(flonum_value(a), 0);
  if (!real_is_finite(b)) return compare_doubles(0, flonum_value(b));
  if (real_sign(a) != real_sign(b)) return order_of(real_sign(a) - real_sign(b));
  struct fraction x, y;
  view_fraction(&x, a);
  view_fraction(&y, b);
  gmp_reserve(rt, x.top.size + x.bottom.size + y.top.size + y.bottom.size);
  return order_of(mpq_cmp(x.number, y.number));
}

bool number_is_zero(value z) {
  return real_sign(number_real_part(z)) == ORDER_EQUAL &&
         real_sign(number_imaginary_part(z)) == ORDER_EQUAL;
}

bool numbers_equal(instance *rt, value a, value b) {
  if (number_is_exact(a) && number_is_exact(b)) return numbers_eqv(a, b);
  return real_compare(rt, number_real_part(a), number_real_part(b)) == ORDER_EQUAL &&
         real_compare(rt, number_imaginary_part(a), number_imaginary_part(b)) == ORDER_EQUAL;
}

static bool reals_eqv(value a, value b) {
  if (same(a, b)) return true;
  if (is_flonum(a) != is_flonum(b)) return false;
  if (is_flonum(a)) {
    double x = flonum_value(a), y = flonum_value(b);
    return isnan(x) ? isnan(y) : x == y && !signbit(x) == !signbit(y);
  }
  return integer_compare(rational_numerator(a), rational_numerator(b)) == 0 &&
         integer_compare(rational_denominator(a), rational_denominator(b)) == 0;
}

bool numbers_eqv(value a, value b) {
  return reals_eqv(number_real_part(a), number_real_part(b)) &&
         reals_eqv(number_imaginary_part(a), number_imaginary_part(b));
}
