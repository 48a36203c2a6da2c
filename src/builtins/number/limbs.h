/* Where integers meet GMP.
 *
 * GMP aborts when it cannot allocate, and a raise would leak what it holds. So an operation first
 * does all that can raise (bignum_allocate, then gmp_reserve), and only then calls GMP. */
#ifndef RINGTAIL_BUILTINS_NUMBER_LIMBS_H
#define RINGTAIL_BUILTINS_NUMBER_LIMBS_H

#include "builtins/number/integer.h"
#include "runtime/heap.h"

#include <gmp.h>

_Static_assert(GMP_NUMB_BITS == 64, "a limb is one word");

enum {
  LIMB_BITS = 64,
  LIMB_LIMIT = INTEGER_BIT_LIMIT / LIMB_BITS,
  /* How far the room for a result may exceed the result. */
  LIMB_SLACK = 4,
  /* Work on fewer limbs than this needs too little memory to be worth checking. */
  UNCHECKED_LIMBS = 512,
};

/* The sign and magnitude of a fixnum or bignum. It may point into itself, so it is not copied. */
struct view {
  const mp_limb_t *limbs;
  mp_size_t size; /* zero for zero; the last limb is never zero */
  bool negative;
  mp_limb_t only_limb;
};

static inline uint64_t magnitude_of(int64_t n) { return n < 0 ? -(uint64_t)n : (uint64_t)n; }
static inline mp_limb_t *bignum_limbs(struct bignum *bignum) { return (mp_limb_t *)bignum->limbs; }

static inline void view_integer(struct view *view, value n) {
  if (is_fixnum(n)) {
    view->only_limb = magnitude_of(fixnum_value(n));
    view->limbs = &view->only_limb;
    view->size = view->only_limb != 0;
    view->negative = fixnum_value(n) < 0;
  } else {
    view->limbs = bignum_limbs(as_bignum(n));
    view->size = (mp_size_t)magnitude_of(as_bignum(n)->size);
    view->negative = as_bignum(n)->size < 0;
  }
}

/* Makes `storage` a read-only mpz over the limbs of `view`. */
static inline mpz_srcptr view_as_mpz(mpz_ptr storage, const struct view *view) {
  return mpz_roinit_n(storage, view->limbs, view->negative ? -view->size : view->size);
}

/* Room for a result of up to `capacity` limbs, which are not cleared. Until the result is
 * finished, `size` holds that capacity. */
static inline struct bignum *bignum_allocate(instance *rt, mp_size_t capacity) {
  if (capacity > LIMB_LIMIT + LIMB_SLACK) raise_integer_too_large(rt);
  size_t size = align_object(sizeof(struct bignum) + (size_t)capacity * sizeof(mp_limb_t));
  struct bignum *bignum = heap_allocate(rt, size, CONTENTS_RAW);
  bignum->header = make_header(OBJECT_BIGNUM, size);
  bignum->size = capacity;
  return bignum;
}

/* The integer whose magnitude is the first `size` limbs of `room`, high zeros allowed. */
value bignum_finish(instance *rt, struct bignum *room, mp_size_t size, bool negative);

/* Moves `result` into `room`, which is large enough, and clears it. */
value bignum_finish_mpz(instance *rt, struct bignum *room, mpz_ptr result);

value integer_from_limb(instance *rt, uint64_t magnitude, bool negative);

void gmp_reserve_slowly(instance *rt, mp_size_t limbs);

/* Raises unless GMP can have its working memory for numbers of `limbs` limbs in all. */
static inline void gmp_reserve(instance *rt, mp_size_t limbs) {
  if (limbs >= UNCHECKED_LIMBS) gmp_reserve_slowly(rt, limbs);
}

#endif
