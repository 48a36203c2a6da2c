/* Hashes the contents of a value, for tables and for the hash functions that programs call.
 *
 * The walk treats a value as a tree and stops at fixed limits, so it ends on cycles, and two values
 * that are equal? stop at the same place. Numbers that are = hash alike, whatever their exactness.
 */
#include "builtins/hash/hash.h"

#include "builtins/number/limbs.h"
#include "builtins/primitive.h"
#include "runtime/identity.h"
#include "runtime/numeric_vector.h"
#include "runtime/record.h"

#include <math.h>

enum { WORK_LIMIT = 1 << 16, DEPTH_LIMIT = 128, MODULUS_BITS = 61, MANTISSA_BITS = 53 };

/* A prime. Modulo it, multiplying by a power of two is a rotation. */
static const uint64_t modulus = ((uint64_t)1 << MODULUS_BITS) - 1;

struct walk {
  instance *rt;
  enum { BY_ADDRESS, BY_IDENTITY, BY_TYPE } opaque; /* how to hash what equal? does not look into */
  int64_t work;
  bool moves, young;
};

static uint64_t combine(uint64_t hash, uint64_t word) {
  unsigned __int128 product = (unsigned __int128)(hash ^ 0x2545f4914f6cdd1dU) * 0x9e3779b97f4a7c15U;
  return ((uint64_t)product ^ (uint64_t)(product >> 64)) + word;
}

static uint64_t scale(uint64_t residue, int64_t exponent) {
  int turn = (int)((exponent % MODULUS_BITS + MODULUS_BITS) % MODULUS_BITS);
  return (residue << turn & modulus) | residue >> (MODULUS_BITS - turn);
}

static uint64_t residue_of(value integer) {
  struct view n;
  view_integer(&n, integer);
  return n.size ? mpn_mod_1(n.limbs, n.size, modulus) : 0;
}

static uint64_t with_sign(uint64_t residue, bool negative) { return negative ? -residue : residue; }

static uint64_t hash_double(double x) {
  if (!isfinite(x)) return x > 0;
  int exponent;
  uint64_t mantissa = (uint64_t)ldexp(frexp(fabs(x), &exponent), MANTISSA_BITS);
  return with_sign(scale(mantissa, exponent - MANTISSA_BITS), x < 0);
}

/* Only a ratio whose denominator is a power of two can equal a double. */
static uint64_t hash_ratio(const struct ratio *ratio) {
  uint64_t above = residue_of(ratio->numerator);
  uint64_t residue = integer_bit_count(ratio->denominator) == 1
                         ? scale(above, 1 - integer_bits(ratio->denominator))
                         : combine(residue_of(ratio->denominator), above);
  return with_sign(residue, integer_sign(ratio->numerator) < 0);
}

static uint64_t hash_real(value x) {
  if (is_fixnum(x)) return (uint64_t)fixnum_value(x);
  if (is_flonum(x)) return hash_double(flonum_value(x));
  if (is_object(x, OBJECT_RATIO)) return hash_ratio(as_object(x));
  return with_sign(residue_of(x), integer_sign(x) < 0);
}

static uint64_t hash_number(value z) {
  if (!is_object(z, OBJECT_COMPLEX)) return hash_real(z);
  const struct complex_number *parts = as_object(z);
  return hash_real(parts->real) + hash_real(parts->imaginary) * 0x9e3779b97f4a7c15U;
}

/* The bytes are those of a heap object, in which a whole last word can be read. */
static uint64_t hash_bytes(const uint8_t *bytes, size_t count) {
  uint64_t hash = count;
  for (size_t i = 0; i < count; i += WORD_SIZE) {
    uint64_t word, mask = UINT64_MAX;
    memcpy(&word, bytes + i, WORD_SIZE);
    if (count - i < WORD_SIZE) {
      static const uint8_t masks[2 * WORD_SIZE] = {255, 255, 255, 255, 255, 255, 255, 255};
      memcpy(&mask, masks + WORD_SIZE - (count - i), WORD_SIZE);
    }
    hash = combine(hash, word & mask);
  }
  return combine(hash, 0);
}

/* Gives what hash_bytes does if every character would fit in a byte. */
static uint64_t hash_wide(const uint32_t *characters, size_t count) {
  uint64_t hash = count;
  for (size_t i = 0; i < count; i += WORD_SIZE) {
    uint8_t low[WORD_SIZE] = {0};
    uint64_t word, high = 0;
    for (size_t j = 0; j < WORD_SIZE && i + j < count; j++) {
      low[j] = (uint8_t)characters[i + j];
      high = high * 8191 + (characters[i + j] >> 8);
    }
    memcpy(&word, low, WORD_SIZE);
    hash = combine(high ? combine(hash, high) : hash, word);
  }
  return combine(hash, 0);
}

static uint64_t hash_string(value string) {
  return string_is_wide(string) ? hash_wide(string_wide(string), string_length(string))
                                : hash_bytes(string_narrow(string), string_length(string));
}

static uint64_t hash_numbered(instance *rt, value object) {
  return combine(identity_number(rt, object), 0);
}

static uint64_t hash_opaque(struct walk *walk, value v) {
  if (walk->opaque == BY_IDENTITY) return hash_numbered(walk->rt, v);
  if (walk->opaque == BY_TYPE)
    return is_record(v) ? as_symbol(type_of_record(v)->name)->hash : v.bits & POINTER_MASK;
  walk->moves = true;
  walk->young |= is_young(walk->rt, v.bits);
  return v.bits / OBJECT_ALIGNMENT;
}

static uint64_t hash_tree(struct walk *walk, value v, int depth);

static inline uint64_t hash_part(struct walk *walk, value v, int depth) {
  return is_fixnum(v) ? (uint64_t)fixnum_value(v) : hash_tree(walk, v, depth + 1);
}

static uint64_t hash_tree(struct walk *walk, value v, int depth) {
  if (depth > DEPTH_LIMIT) return 0;
  if (is_pair(v)) {
    uint64_t hash = TAG_PAIR;
    for (; is_pair(v); v = cdr(v)) {
      if (--walk->work < 0) return hash;
      hash = combine(hash, hash_part(walk, car(v), depth));
    }
    return is_null(v) ? hash : combine(hash, hash_part(walk, v, depth));
  }
  if (is_vector(v)) {
    uint64_t hash = vector_length(v);
    for (size_t i = 0; i < vector_length(v) && --walk->work >= 0; i++)
      hash = combine(hash, hash_part(walk, as_vector(v)->items[i], depth));
    return hash;
  }
  if (is_symbol(v)) return as_symbol(v)->hash;
  if (is_string(v)) {
    walk->work -= (int64_t)string_length(v) / WORD_SIZE;
    return hash_string(v);
  }
  if (is_numeric_vector(v)) {
    walk->work -= (int64_t)packed_of(v).size / WORD_SIZE;
    return hash_bytes(packed_of(v).bytes, packed_of(v).size);
  }
  if (is_number(v)) return hash_number(v);
  if (is_structural_record(v)) {
    uint64_t hash = TAG_RECORD;
    for (size_t i = 0; i < record_field_count(v) && --walk->work >= 0; i++)
      hash = combine(hash, hash_part(walk, as_record(v)->fields[i], depth));
    return hash;
  }
  return is_pointer(v) ? hash_opaque(walk, v) : v.bits >> FIXNUM_SHIFT;
}

struct hash hash_contents(const instance *rt, value v) {
  if (is_string(v)) return (struct hash){fold_hash(hash_string(v)), false};
  struct walk walk = {(instance *)rt, BY_ADDRESS, .work = WORK_LIMIT};
  uint32_t bits = fold_hash(hash_tree(&walk, v, 0));
  return (struct hash){walk.moves ? bits | HASH_MOVES : bits, walk.young};
}

/* No collection changes these hashes. */

static value stable_hash(instance *rt, value v) {
  return make_fixnum(
      fold_hash(hash_part(&(struct walk){rt, BY_IDENTITY, .work = WORK_LIMIT}, v, 0)));
}

static value coarse_hash(instance *rt, value v) {
  return make_fixnum(fold_hash(hash_part(&(struct walk){rt, BY_TYPE, .work = WORK_LIMIT}, v, 0)));
}

static value identity_hash(instance *rt, value v) {
  if (!is_pointer(v) || is_symbol(v) || is_number(v)) return stable_hash(rt, v);
  return make_fixnum(fold_hash(hash_numbered(rt, v)));
}

const struct primitive hash_primitives[] = {
    {"%hash", LEAF(stable_hash), {T_ANY}, T_FIXNUM, P_REMOVABLE | P_NO_ALLOCATION},
    {"%coarse-hash", LEAF(coarse_hash), {T_ANY}, T_FIXNUM, P_REMOVABLE | P_NO_ALLOCATION},
    {"%identity-hash", LEAF(identity_hash), {T_ANY}, T_FIXNUM, P_REMOVABLE | P_NO_ALLOCATION},
    {0},
};
