/* Exact integers as strings of bits. A bignum stores a sign and a magnitude, so the two's
 * complement of a negative one is worked out here, or by GMP's mpz layer. */
#include "builtins/number/limbs.h"

static int64_t magnitude_bits(const struct view *n) {
  return n->size == 0 ? 0 : n->size * LIMB_BITS - __builtin_clzll(n->limbs[n->size - 1]);
}

static int64_t trailing_zeros(const struct view *n) { return (int64_t)mpn_scan1(n->limbs, 0); }

int64_t integer_bits(value n) {
  struct view x;
  view_integer(&x, n);
  return magnitude_bits(&x);
}

/* The bits of -m that differ from its sign are those of m - 1. */
int64_t integer_length(value n) {
  struct view x;
  view_integer(&x, n);
  int64_t bits = magnitude_bits(&x);
  return x.negative && trailing_zeros(&x) == bits - 1 ? bits - 1 : bits;
}

int64_t integer_bit_count(value n) {
  if (same(n, ZERO)) return 0;
  struct view x;
  view_integer(&x, n);
  int64_t ones = (int64_t)mpn_popcount(x.limbs, x.size);
  return x.negative ? ones - 1 + trailing_zeros(&x) : ones;
}

static value shift_left(instance *rt, const struct view *x, uint64_t count) {
  if (count > (uint64_t)(INTEGER_BIT_LIMIT - magnitude_bits(x))) raise_integer_too_large(rt);
  mp_size_t zeros = (mp_size_t)(count / LIMB_BITS), size = zeros + x->size + 1;
  unsigned bits = count % LIMB_BITS;
  struct bignum *room = bignum_allocate(rt, size);
  mp_limb_t *limbs = bignum_limbs(room);
  memset(limbs, 0, (size_t)zeros * sizeof *limbs);
  limbs[size - 1] = 0;
  if (bits == 0)
    mpn_copyi(limbs + zeros, x->limbs, x->size);
  else
    limbs[size - 1] = mpn_lshift(limbs + zeros, x->limbs, x->size, bits);
  return bignum_finish(rt, room, size, x->negative);
}

static value shift_right(instance *rt, const struct view *x, uint64_t count) {
  if (count >= (uint64_t)magnitude_bits(x)) return make_fixnum(x->negative ? -1 : 0);
  mp_size_t dropped = (mp_size_t)(count / LIMB_BITS), size = x->size - dropped;
  unsigned bits = count % LIMB_BITS;
  struct bignum *room = bignum_allocate(rt, size + 1);
  mp_limb_t *limbs = bignum_limbs(room);
  if (bits == 0)
    mpn_copyi(limbs, x->limbs + dropped, size);
  else
    mpn_rshift(limbs, x->limbs + dropped, size, bits);
  bool round_away = x->negative && (uint64_t)trailing_zeros(x) < count;
  limbs[size] = round_away ? mpn_add_1(limbs, limbs, size, 1) : 0;
  return bignum_finish(rt, room, size + 1, x->negative);
}

value integer_shift(instance *rt, value n, int64_t count) {
  if (count == 0 || same(n, ZERO)) return n;
  if (is_fixnum(n) && count > -LIMB_BITS && count < LIMB_BITS - 1) {
    int64_t word = fixnum_value(n);
    if (count < 0) return make_fixnum(word >> -count);
    if (!__builtin_mul_overflow(word, (int64_t)1 << count, &word)) return make_integer(rt, word);
  }
  struct view x;
  view_integer(&x, n);
  return (count > 0 ? shift_left : shift_right)(rt, &x, magnitude_of(count));
}

static uint64_t combine_words(enum bitwise_operation operation, uint64_t a, uint64_t b) {
  return operation == BITWISE_AND ? a & b : operation == BITWISE_IOR ? a | b : a ^ b;
}

/* The commonest use of a bignum's bits: masking a product back down to a word. */
static value mask_low_word(value bignum, value mask) {
  uint64_t low = as_bignum(bignum)->limbs[0];
  if (integer_sign(bignum) < 0) low = -low;
  return make_fixnum((int64_t)low & fixnum_value(mask));
}

value integer_bitwise(instance *rt, enum bitwise_operation operation, value a, value b) {
  if (both_fixnums(a, b)) return (value){combine_words(operation, a.bits, b.bits)};
  if (operation == BITWISE_AND) {
    if (is_fixnum(b) && fixnum_value(b) >= 0) return mask_low_word(a, b);
    if (is_fixnum(a) && fixnum_value(a) >= 0) return mask_low_word(b, a);
  }
  struct view x, y;
  view_integer(&x, a);
  view_integer(&y, b);
  if (x.size <= 1 && y.size <= 1 && !x.negative && !y.negative)
    return integer_from_limb(rt, combine_words(operation, x.limbs[0], y.limbs[0]), false);

  struct bignum *room = bignum_allocate(rt, (x.size > y.size ? x.size : y.size) + 1);
  gmp_reserve(rt, room->size);
  mpz_t first, second, result;
  view_as_mpz(first, &x);
  view_as_mpz(second, &y);
  mpz_init(result);
  switch (operation) {
  case BITWISE_AND: mpz_and(result, first, second); break;
  case BITWISE_IOR: mpz_ior(result, first, second); break;
  case BITWISE_XOR: mpz_xor(result, first, second); break;
  }
  return bignum_finish_mpz(rt, room, result);
}
