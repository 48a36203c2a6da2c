/* Pseudo-random numbers, by Blackman and Vigna's xoshiro256++. A state is a bytevector of four
 * words that are not all zero, and only the built-in libraries ever hold one. */
#include "builtins/primitive.h"
#include "runtime/condition.h"
#include "runtime/object.h"

#include <errno.h>
#include <unistd.h>

enum { STATE_WORDS = 4, STATE_SIZE = STATE_WORDS * WORD_SIZE };

static uint64_t *words_of(value state) { return (uint64_t *)as_bytevector(state)->bytes; }
static uint64_t rotate(uint64_t word, int count) { return word << count | word >> (64 - count); }

static uint64_t next_word(value state) {
  uint64_t *s = words_of(state);
  uint64_t a = s[0], b = s[1], c = s[2] ^ a, d = s[3] ^ b, result = rotate(a + s[3], 23) + a;
  s[0] = a ^ d;
  s[1] = b ^ c;
  s[2] = c ^ b << 17;
  s[3] = rotate(d, 45);
  return result;
}

/* The mixing function of SplitMix64, which is one to one. */
static uint64_t scramble(uint64_t word) {
  word += 0x9e3779b97f4a7c15U;
  word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
  word = (word ^ word >> 27) * 0x94d049bb133111ebU;
  return word ^ word >> 31;
}

/* The state that a bytevector of any length stands for. */
static value random_state(instance *rt, value seed) {
  value state = make_bytevector(rt, STATE_SIZE);
  uint64_t *words = memset(words_of(state), 0, STATE_SIZE);
  for (size_t i = 0; i < STATE_WORDS; i++) {
    words[i] = scramble(i << 32);
    for (size_t j = 0; j < bytevector_length(seed); j++)
      words[i] = scramble(words[i] + as_bytevector(seed)->bytes[j]);
  }
  words[0] |= 1;
  return state;
}

static value unpredictable_state(instance *rt) {
  value seed = make_bytevector(rt, STATE_SIZE);
  if (getentropy(as_bytevector(seed)->bytes, STATE_SIZE) != 0)
    raise_error(rt, CONDITION_ERROR, NULL_VALUE, "cannot get a random seed: %s", strerror(errno));
  return random_state(rt, seed);
}

/* `limit` is positive. Lemire's method: the few products that would bias the result are redrawn. */
static value random_below(instance *rt, value state, value limit) {
  (void)rt;
  uint64_t n = (uint64_t)fixnum_value(limit);
  for (;;) {
    unsigned __int128 product = (unsigned __int128)next_word(state) * n;
    if ((uint64_t)product >= n || (uint64_t)product >= -n % n)
      return make_fixnum((int64_t)(product >> 64));
  }
}

/* A multiple of 2^-53, above 0 and below 1. */
static value random_fraction(instance *rt, value state) {
  uint64_t bits = 0;
  while (!bits) bits = next_word(state) >> 11;
  return make_flonum(rt, (double)(int64_t)bits * 0x1p-53);
}

const struct primitive random_primitives[] = {
    {"%random-state", LEAF(random_state), {T_BYTEVECTOR}, T_BYTEVECTOR, 0},
    {"%unpredictable-state", LEAF(unpredictable_state), {0}, T_BYTEVECTOR, P_NAMELESS},
    {"%random-below", LEAF(random_below), {T_BYTEVECTOR, T_FIXNUM}, T_FIXNUM, P_NO_ALLOCATION},
    {"%random-fraction", LEAF(random_fraction), {T_BYTEVECTOR}, T_FLONUM, P_NO_ALLOCATION},
    {0},
};
