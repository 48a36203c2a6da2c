/* Exact integers: fixnums, and bignums whose limbs GMP works on where they lie in the heap.
 *
 * Every argument is an exact integer; the primitives check that. A result of more than
 * INTEGER_BIT_LIMIT bits raises a limit condition, before the work wherever the size can be
 * foreseen. Each function leaves garbage in proportion to its operands and result, no more. */
#ifndef RINGTAIL_BUILTINS_NUMBER_INTEGER_H
#define RINGTAIL_BUILTINS_NUMBER_INTEGER_H

#include "builtins/number/number.h"

#include <stdnoreturn.h>

#define ZERO make_fixnum(0)
#define ONE make_fixnum(1)

enum rounding { ROUND_FLOOR, ROUND_CEILING, ROUND_TRUNCATE, ROUND_NEAREST };
enum bitwise_operation { BITWISE_AND, BITWISE_IOR, BITWISE_XOR };

static inline bool is_bignum(value v) { return is_object(v, OBJECT_BIGNUM); }
static inline bool is_exact_integer(value v) { return is_fixnum(v) || is_bignum(v); }
static inline bool both_fixnums(value a, value b) { return is_fixnum((value){a.bits | b.bits}); }
static inline struct bignum *as_bignum(value v) { return as_object(v); }

static inline int integer_sign(value n) {
  int64_t witness = is_fixnum(n) ? fixnum_value(n) : as_bignum(n)->size;
  return (witness > 0) - (witness < 0);
}

static inline bool integer_is_odd(value n) {
  return (is_fixnum(n) ? (uint64_t)fixnum_value(n) : as_bignum(n)->limbs[0]) & 1;
}

noreturn void raise_integer_too_large(instance *rt);
noreturn void raise_division_by_zero(instance *rt);

/* integer.c */

/* -1, 0 or 1. */
int integer_compare(value a, value b);
value integer_negate(instance *rt, value n);
value integer_abs(instance *rt, value n);
value integer_add(instance *rt, value a, value b);
value integer_subtract(instance *rt, value a, value b);
value integer_multiply(instance *rt, value a, value b);

/* These raise if `b` is zero. Either result pointer may be NULL. */
void integer_truncate_divide(instance *rt, value a, value b, value *quotient, value *remainder);
void integer_floor_divide(instance *rt, value a, value b, value *quotient, value *remainder);
value integer_quotient(instance *rt, value a, value b);

value integer_gcd(instance *rt, value a, value b);
value integer_power(instance *rt, value base, uint64_t exponent);

/* The floor of a root of `n`, which is not negative. `exact` says whether that is the root itself;
 * for the square root it may be NULL. */
value integer_sqrt(instance *rt, value n, bool *exact);
value integer_root(instance *rt, value n, uint64_t degree, bool *exact);

/* bits.c */

/* The number of bits in the magnitude of `n`. */
int64_t integer_bits(value n);
/* The floor of n * 2^count. */
value integer_shift(instance *rt, value n, int64_t count);

/* These see a negative integer in two's complement, and count the bits that differ from its
 * sign. */
value integer_bitwise(instance *rt, enum bitwise_operation operation, value a, value b);
int64_t integer_bit_count(value n);
int64_t integer_length(value n);

#endif
