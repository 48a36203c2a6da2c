/* Turns limbs into integers, and keeps GMP within the limits. */
#include "builtins/number/limbs.h"

#include "runtime/condition.h"

#include <stdlib.h>

/* A bound on GMP's working memory, as a multiple of the numbers that it works on. */
enum { WORKING_MEMORY_FACTOR = 12 };

noreturn void raise_integer_too_large(instance *rt) {
  raise_error(rt, CONDITION_LIMIT, NULL_VALUE, "an exact integer is limited to %d bits",
              INTEGER_BIT_LIMIT);
}

noreturn void raise_division_by_zero(instance *rt) {
  raise_error(rt, CONDITION_ERROR, NULL_VALUE, "division by zero");
}

void gmp_reserve_slowly(instance *rt, mp_size_t limbs) {
  size_t count = (size_t)limbs * WORKING_MEMORY_FACTOR;
  heap_require(rt, count, sizeof(mp_limb_t));
  /* The process may be allowed less than the heap is. Volatile keeps the trial from being
   * optimised away. */
  void *volatile trial = malloc(count * sizeof(mp_limb_t));
  if (!trial) raise_out_of_memory(rt);
  free(trial);
}

static bool limb_fits_fixnum(uint64_t magnitude, bool negative) {
  return magnitude <= (uint64_t)FIXNUM_MAX + negative;
}

static value limb_to_fixnum(uint64_t magnitude, bool negative) {
  return make_fixnum(negative ? -(int64_t)magnitude : (int64_t)magnitude);
}

value integer_from_limb(instance *rt, uint64_t magnitude, bool negative) {
  if (limb_fits_fixnum(magnitude, negative)) return limb_to_fixnum(magnitude, negative);
  struct bignum *bignum = bignum_allocate(rt, 1);
  bignum->limbs[0] = magnitude;
  bignum->size = negative ? -1 : 1;
  return tag_pointer(bignum, TAG_OBJECT);
}

value bignum_finish(instance *rt, struct bignum *room, mp_size_t size, bool negative) {
  while (size > 0 && room->limbs[size - 1] == 0) size--;
  if (size == 0) return ZERO;
  if (size == 1 && limb_fits_fixnum(room->limbs[0], negative))
    return limb_to_fixnum(room->limbs[0], negative);
  if (size > LIMB_LIMIT) raise_integer_too_large(rt);
  /* A small difference of two large numbers must not keep their size for life. */
  if (room->size > 2 * (size + LIMB_SLACK)) {
    struct bignum *tight = bignum_allocate(rt, size);
    mpn_copyi(bignum_limbs(tight), bignum_limbs(room), size);
    room = tight;
  }
  room->size = negative ? -size : size;
  return tag_pointer(room, TAG_OBJECT);
}

value bignum_finish_mpz(instance *rt, struct bignum *room, mpz_ptr result) {
  mp_size_t size = (mp_size_t)mpz_size(result);
  bool negative = mpz_sgn(result) < 0;
  memcpy(room->limbs, mpz_limbs_read(result), (size_t)size * sizeof(mp_limb_t));
  mpz_clear(result);
  return bignum_finish(rt, room, size, negative);
}

value make_integer(instance *rt, int64_t n) {
  return fits_fixnum(n) ? make_fixnum(n) : integer_from_limb(rt, magnitude_of(n), n < 0);
}

bool integer_to_int64(value v, int64_t *result) {
  if (!is_exact_integer(v)) return false;
  struct view n;
  view_integer(&n, v);
  if (n.size > 1 || n.limbs[0] > (uint64_t)INT64_MAX + n.negative) return false;
  *result = (int64_t)(n.negative ? -n.limbs[0] : n.limbs[0]);
  return true;
}
