/* The primitives that take integers: division, gcd and lcm, and the bitwise operations.
 *
 * A flonum such as 4.0 is an integer too. It is made exact, and the exact result is rounded once.
 * The bitwise operations take exact integers only. */
#include "builtins/number/tower.h"

typedef value integer_operation(instance *rt, value a, value b);

/* `v` as an exact integer. */
static value expect_integer(instance *rt, value v) {
  if (is_exact_integer(v)) return v;
  if (!is_integer(v)) raise_expected(rt, "an integer", v);
  return number_to_exact(rt, v);
}

static value expect_exact_integer(instance *rt, value v) {
  if (!is_exact_integer(v)) raise_expected(rt, "an exact integer", v);
  return v;
}

static inline value on_integers(instance *rt, integer_operation *operation, value a, value b) {
  if (is_exact_integer(a) && is_exact_integer(b)) return operation(rt, a, b);
  value first = expect_integer(rt, a), second = expect_integer(rt, b);
  return number_to_inexact(rt, operation(rt, first, second));
}

static value exact_truncate_remainder(instance *rt, value a, value b) {
  value result;
  integer_truncate_divide(rt, a, b, NULL, &result);
  return result;
}

static value exact_floor_quotient(instance *rt, value a, value b) {
  value result;
  integer_floor_divide(rt, a, b, &result, NULL);
  return result;
}

static value exact_floor_remainder(instance *rt, value a, value b) {
  value result;
  integer_floor_divide(rt, a, b, NULL, &result);
  return result;
}

static value exact_lcm(instance *rt, value a, value b) {
  if (same(a, ZERO) || same(b, ZERO)) return ZERO;
  return integer_abs(rt, integer_multiply(rt, integer_quotient(rt, a, integer_gcd(rt, a, b)), b));
}

static value truncate_quotient(instance *rt, value a, value b) {
  return on_integers(rt, integer_quotient, a, b);
}

static value truncate_remainder(instance *rt, value a, value b) {
  return on_integers(rt, exact_truncate_remainder, a, b);
}

static value floor_quotient(instance *rt, value a, value b) {
  return on_integers(rt, exact_floor_quotient, a, b);
}

static value floor_remainder(instance *rt, value a, value b) {
  return on_integers(rt, exact_floor_remainder, a, b);
}

static value or_else(value argument, value identity) {
  return is_absent(argument) ? identity : argument;
}

static value gcd(instance *rt, value a, value b) {
  return on_integers(rt, integer_gcd, or_else(a, ZERO), or_else(b, ZERO));
}

static value lcm(instance *rt, value a, value b) {
  return on_integers(rt, exact_lcm, or_else(a, ONE), or_else(b, ONE));
}

static bool is_odd(instance *rt, value n) {
  if (!is_integer(n)) raise_expected(rt, "an integer", n);
  return is_flonum(n) ? !double_is_integer(flonum_value(n) / 2) : integer_is_odd(n);
}

static value odd_p(instance *rt, value n) { return make_boolean(is_odd(rt, n)); }
static value even_p(instance *rt, value n) { return make_boolean(!is_odd(rt, n)); }

static value floor_sqrt(instance *rt, value n) {
  if (!is_exact_integer(n) || integer_sign(n) < 0)
    raise_expected(rt, "a non-negative exact integer", n);
  return integer_sqrt(rt, n, NULL);
}

static value bitwise(instance *rt, enum bitwise_operation operation, value a, value b) {
  value identity = make_fixnum(operation == BITWISE_AND ? -1 : 0);
  a = expect_exact_integer(rt, or_else(a, identity));
  return integer_bitwise(rt, operation, a, expect_exact_integer(rt, or_else(b, identity)));
}

static value bits_and(instance *rt, value a, value b) { return bitwise(rt, BITWISE_AND, a, b); }
static value bits_ior(instance *rt, value a, value b) { return bitwise(rt, BITWISE_IOR, a, b); }
static value bits_xor(instance *rt, value a, value b) { return bitwise(rt, BITWISE_XOR, a, b); }

static value bits_not(instance *rt, value n) {
  return integer_subtract(rt, make_fixnum(-1), expect_exact_integer(rt, n));
}

static value shift(instance *rt, value n, value count) {
  expect_exact_integer(rt, n);
  expect_exact_integer(rt, count);
  /* Every shift that is far enough has the same outcome. */
  return integer_shift(rt, n,
                       is_fixnum(count) ? fixnum_value(count) : integer_sign(count) * FIXNUM_MAX);
}

static value bit_count(instance *rt, value n) {
  return make_fixnum(integer_bit_count(expect_exact_integer(rt, n)));
}

static value bit_length(instance *rt, value n) {
  return make_fixnum(integer_length(expect_exact_integer(rt, n)));
}

const struct primitive integer_primitives[] = {
    {"odd?", LEAF(odd_p), {T_ANY}, T_BOOLEAN, P_INSPECT},
    {"even?", LEAF(even_p), {T_ANY}, T_BOOLEAN, P_INSPECT},
    {"quotient", LEAF(truncate_quotient), {T_ANY, T_ANY}, T_INTEGER, P_FOLDABLE},
    {"remainder", LEAF(truncate_remainder), {T_ANY, T_ANY}, T_INTEGER, P_FOLDABLE},
    {"modulo", LEAF(floor_remainder), {T_ANY, T_ANY}, T_INTEGER, P_FOLDABLE},
    {"truncate-quotient", LEAF(truncate_quotient), {T_ANY, T_ANY}, T_INTEGER, P_FOLDABLE},
    {"truncate-remainder", LEAF(truncate_remainder), {T_ANY, T_ANY}, T_INTEGER, P_FOLDABLE},
    {"floor-quotient", LEAF(floor_quotient), {T_ANY, T_ANY}, T_INTEGER, P_FOLDABLE},
    {"floor-remainder", LEAF(floor_remainder), {T_ANY, T_ANY}, T_INTEGER, P_FOLDABLE},
    {"gcd", LEAF(gcd), {T_OPERAND, T_OPERAND}, T_INTEGER, P_COMBINE},
    {"lcm", LEAF(lcm), {T_OPERAND, T_OPERAND}, T_INTEGER, P_COMBINE},
    {"%integer-sqrt", LEAF(floor_sqrt), {T_ANY}, T_EXACT_INTEGER, P_FOLDABLE},
    {"bitwise-and", LEAF(bits_and), {T_OPERAND, T_OPERAND}, T_EXACT_INTEGER, P_COMBINE},
    {"bitwise-ior", LEAF(bits_ior), {T_OPERAND, T_OPERAND}, T_EXACT_INTEGER, P_COMBINE},
    {"bitwise-xor", LEAF(bits_xor), {T_OPERAND, T_OPERAND}, T_EXACT_INTEGER, P_COMBINE},
    {"bitwise-not", LEAF(bits_not), {T_ANY}, T_EXACT_INTEGER, P_FOLDABLE},
    {"arithmetic-shift", LEAF(shift), {T_ANY, T_ANY}, T_EXACT_INTEGER, P_FOLDABLE},
    {"bit-count", LEAF(bit_count), {T_ANY}, T_FIXNUM, P_INSPECT},
    {"integer-length", LEAF(bit_length), {T_ANY}, T_FIXNUM, P_INSPECT},
    {0},
};
