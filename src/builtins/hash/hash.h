/* Hashing values. Keys that are close, such as consecutive integers or addresses, get hashes that
 * are close, so that a table with a prime number of buckets visits them in order. */
#ifndef RINGTAIL_BUILTINS_HASH_HASH_H
#define RINGTAIL_BUILTINS_HASH_HASH_H

#include "runtime/heap.h"

/* A hash of 31 bits, and what a collection can do to it. */
struct hash {
  uint32_t bits;
  bool young; /* a minor collection may change it */
};

enum { HASH_MASK = 0x7fffffff };
#define HASH_MOVES 0x80000000U /* in `bits`: it depends on an address */

static inline uint32_t fold_hash(uint64_t word) {
  uint32_t high = (uint32_t)(((word >> 31) * 0x9e3779b97f4a7c15U) >> 32);
  return ((uint32_t)word + high) & HASH_MASK;
}

/* Agrees with eq?. */
static inline struct hash hash_identity(const instance *rt, value v) {
  if (!is_pointer(v)) return (struct hash){fold_hash(v.bits >> FIXNUM_SHIFT), false};
  uint32_t bits = fold_hash(v.bits / OBJECT_ALIGNMENT);
  if (is_symbol(v)) return (struct hash){bits, false};
  return (struct hash){bits | HASH_MOVES, is_young(rt, v.bits)};
}

/* Agrees with equal?. Only for pointers. */
struct hash hash_contents(const instance *rt, value v);

#endif
