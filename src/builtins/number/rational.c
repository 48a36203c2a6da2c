/* Arithmetic on exact rationals.
 *
 * Common factors are taken out of the operands rather than the result (Knuth, volume 2, 4.5.1),
 * which keeps the numbers in each gcd as small as they can be. */
#include "builtins/number/tower.h"

value rational_from_coprime(instance *rt, value numerator, value denominator) {
  if (integer_sign(denominator) < 0) {
    numerator = integer_negate(rt, numerator);
    denominator = integer_negate(rt, denominator);
  }
  if (same(denominator, ONE)) return numerator;
  value result = make_object(rt, OBJECT_RATIO, sizeof(struct ratio));
  struct ratio *ratio = as_object(result);
  ratio->numerator = numerator;
  ratio->denominator = denominator;
  return result;
}

/* a/b + c/d or a/b - c/d, as `combine` says. */
static value sum_fractions(instance *rt, value (*combine)(instance *, value, value), value a,
                           value b, value c, value d) {
  value shared = integer_gcd(rt, b, d);
  value b_part = integer_quotient(rt, b, shared), d_part = integer_quotient(rt, d, shared);
  value top = combine(rt, integer_multiply(rt, a, d_part), integer_multiply(rt, c, b_part));
  value common = integer_gcd(rt, top, shared);
  value bottom = integer_multiply(rt, b_part, integer_quotient(rt, d, common));
  return rational_from_coprime(rt, integer_quotient(rt, top, common), bottom);
}

/* a/b * c/d */
static value multiply_fractions(instance *rt, value a, value b, value c, value d) {
  value ad = integer_gcd(rt, a, d), cb = integer_gcd(rt, c, b);
  value top = integer_multiply(rt, integer_quotient(rt, a, ad), integer_quotient(rt, c, cb));
  value bottom = integer_multiply(rt, integer_quotient(rt, b, cb), integer_quotient(rt, d, ad));
  return rational_from_coprime(rt, top, bottom);
}

value rational_operate(instance *rt, enum operation operation, value a, value b) {
  if (operation == OPERATION_DIVIDE) {
    if (same(b, ZERO)) raise_division_by_zero(rt);
    if (both_fixnums(a, b) && fixnum_value(a) % fixnum_value(b) == 0)
      return make_integer(rt, fixnum_value(a) / fixnum_value(b));
  } else if (!is_ratio(a) && !is_ratio(b)) {
    if (operation == OPERATION_MULTIPLY) return integer_multiply(rt, a, b);
    return operation == OPERATION_ADD ? integer_add(rt, a, b) : integer_subtract(rt, a, b);
  }
  value a_top = rational_numerator(a), a_bottom = rational_denominator(a);
  value b_top = rational_numerator(b), b_bottom = rational_denominator(b);
  switch (operation) {
  case OPERATION_ADD: return sum_fractions(rt, integer_add, a_top, a_bottom, b_top, b_bottom);
  case OPERATION_SUBTRACT:
    return sum_fractions(rt, integer_subtract, a_top, a_bottom, b_top, b_bottom);
  case OPERATION_MULTIPLY: return multiply_fractions(rt, a_top, a_bottom, b_top, b_bottom);
  default: return multiply_fractions(rt, a_top, a_bottom, b_bottom, b_top);
  }
}

value rational_round(instance *rt, value q, enum rounding rounding) {
  if (!is_ratio(q)) return q;
  value denominator = rational_denominator(q), below, rest;
  integer_floor_divide(rt, rational_numerator(q), denominator, &below, &rest);
  bool up = rounding == ROUND_CEILING || (rounding == ROUND_TRUNCATE && rational_sign(q) < 0);
  if (rounding == ROUND_NEAREST) {
    int side = integer_compare(rest, integer_subtract(rt, denominator, rest));
    up = side > 0 || (side == 0 && integer_is_odd(below));
  }
  return up ? integer_add(rt, below, ONE) : below;
}
