/* Integers of any size, and floating-point numbers, in bytevectors. Every name starts with
 * bytevector-: see FAMILIES in primitive.c. */
#include "builtins/bytevector.h"

#include "builtins/number/limbs.h"
#include "builtins/sequence.h"

/* Bytes that are known to lie within a bytevector. */
struct field {
  uint8_t *bytes;
  size_t size;
  enum endianness endianness;
};

union single {
  uint32_t bits;
  float number;
};

union double_bits {
  uint64_t bits;
  double number;
};

enum endianness endianness_of(value symbol) {
  size_t size = as_symbol(symbol)->length + 1;
  if (size == sizeof "little" && !strcmp(symbol_name(symbol), "little")) return ENDIANNESS_LITTLE;
  if (size == sizeof "big" && !strcmp(symbol_name(symbol), "big")) return ENDIANNESS_BIG;
  return NO_ENDIANNESS;
}

enum endianness expect_endianness(instance *rt, value symbol) {
  enum endianness endianness = endianness_of(symbol);
  if (endianness == NO_ENDIANNESS) raise_expected(rt, "the endianness big or little", symbol);
  return endianness;
}

/* Where the byte of that significance is. */
static size_t position(size_t size, enum endianness endianness, size_t significance) {
  return endianness == ENDIANNESS_LITTLE ? significance : size - 1 - significance;
}

uint64_t load_bytes(const uint8_t *bytes, size_t size, enum endianness endianness) {
  uint64_t word = 0;
  for (size_t i = 0; i < size; i++) word |= (uint64_t)bytes[position(size, endianness, i)] << 8 * i;
  return word;
}

void store_bytes(uint8_t *bytes, size_t size, enum endianness endianness, uint64_t word) {
  for (size_t i = 0; i < size; i++) bytes[position(size, endianness, i)] = (uint8_t)(word >> 8 * i);
}

/* With no endianness, the field is native and must be aligned. */
static struct field checked_field(instance *rt, value bytevector, value index, size_t size,
                                  value endianness) {
  size_t length = bytevector_length(bytevector), at = checked_index(rt, bytevector, length, index);
  if (size > length - at)
    raise_error(rt, CONDITION_ERROR, list1(rt, bytevector), "no room for %zu bytes at index %zu of",
                size, at);
  if (is_absent(endianness) && at % size)
    raise_error(rt, CONDITION_ERROR, list1(rt, index),
                "expected an index that is a multiple of %zu, got", size);
  return (struct field){as_bytevector(bytevector)->bytes + at, size,
                        is_absent(endianness) ? NATIVE_ENDIANNESS
                                              : expect_endianness(rt, endianness)};
}

static uint8_t *byte_of(struct field field, size_t significance) {
  return &field.bytes[position(field.size, field.endianness, significance)];
}

/* A negative integer is stored as the complement of the bytes of its own complement. */
static value complement(instance *rt, value n) { return integer_subtract(rt, make_fixnum(-1), n); }

static value load_integer(instance *rt, struct field field, enum encoding encoding) {
  bool negative = encoding == ENCODING_SIGNED && *byte_of(field, field.size - 1) > INT8_MAX;
  if (field.size <= WORD_SIZE) {
    uint64_t word = load_bytes(field.bytes, field.size, field.endianness);
    if (!negative) return integer_from_limb(rt, word, false);
    return make_integer(rt, (int64_t)(word | UINT64_MAX << (8 * field.size - 1)));
  }
  mp_size_t count = (mp_size_t)((field.size + WORD_SIZE - 1) / WORD_SIZE);
  struct bignum *room = bignum_allocate(rt, count);
  mpn_zero(bignum_limbs(room), count);
  for (size_t i = 0; i < field.size; i++) {
    uint8_t byte = negative ? (uint8_t) ~*byte_of(field, i) : *byte_of(field, i);
    room->limbs[i / WORD_SIZE] |= (uint64_t)byte << 8 * (i % WORD_SIZE);
  }
  value n = bignum_finish(rt, room, count, false);
  return negative ? complement(rt, n) : n;
}

static void store_integer(instance *rt, struct field field, enum encoding encoding, value n) {
  bool is_signed = encoding == ENCODING_SIGNED;
  if (!is_exact_integer(n) || (integer_sign(n) < 0 && !is_signed) ||
      (size_t)integer_length(n) + is_signed > 8 * field.size)
    raise_error(rt, CONDITION_ERROR, list1(rt, n), "expected %s integer of %zu bits, got",
                is_signed ? "a signed" : "an unsigned", 8 * field.size);
  bool negative = integer_sign(n) < 0;
  struct view x;
  view_integer(&x, negative ? complement(rt, n) : n);
  for (size_t i = 0; i < field.size; i++) {
    uint64_t limb = i / WORD_SIZE < (size_t)x.size ? x.limbs[i / WORD_SIZE] : 0;
    *byte_of(field, i) = (uint8_t)((negative ? ~limb : limb) >> 8 * (i % WORD_SIZE));
  }
}

static value load(instance *rt, struct field field, enum encoding encoding) {
  if (encoding != ENCODING_FLOAT) return load_integer(rt, field, encoding);
  uint64_t bits = load_bytes(field.bytes, field.size, field.endianness);
  if (field.size == sizeof(double)) return make_flonum(rt, (union double_bits){bits}.number);
  return make_flonum(rt, (union single){(uint32_t)bits}.number);
}

static value store(instance *rt, struct field field, enum encoding encoding, value number) {
  if (encoding != ENCODING_FLOAT) {
    store_integer(rt, field, encoding, number);
    return UNSPECIFIED;
  }
  double x = real_to_double(rt, number);
  store_bytes(field.bytes, field.size, field.endianness,
              field.size == sizeof(double) ? (union double_bits){.number = x}.bits
                                           : (union single){.number = (float)x}.bits);
  return UNSPECIFIED;
}

value load_native(instance *rt, const uint8_t *bytes, size_t size, enum encoding encoding) {
  return load(rt, (struct field){(uint8_t *)bytes, size, NATIVE_ENDIANNESS}, encoding);
}

void store_native(instance *rt, uint8_t *bytes, size_t size, enum encoding encoding, value number) {
  store(rt, (struct field){bytes, size, NATIVE_ENDIANNESS}, encoding, number);
}

#define LEAVES(identifier, name, size, encoding, takes, gives)                                     \
  static value identifier##_ref(instance *rt, value bytevector, value index, value endianness) {   \
    return load(rt, checked_field(rt, bytevector, index, size, endianness), encoding);             \
  }                                                                                                \
  static value identifier##_set(instance *rt, value bytevector, value index, value number,         \
                                value endianness) {                                                \
    return store(rt, checked_field(rt, bytevector, index, size, endianness), encoding, number);    \
  }                                                                                                \
  static value identifier##_native_ref(instance *rt, value bytevector, value index) {              \
    return identifier##_ref(rt, bytevector, index, ABSENT);                                        \
  }                                                                                                \
  static value identifier##_native_set(instance *rt, value bytevector, value index,                \
                                       value number) {                                             \
    return identifier##_set(rt, bytevector, index, number, ABSENT);                                \
  }

NUMBER_FORMATS(LEAVES)
LEAVES(s8, "s8", 1, ENCODING_SIGNED, T_FIXNUM, T_FIXNUM)

static struct field sized_field(instance *rt, value bytevector, value index, value endianness,
                                value size) {
  if (fixnum_value(size) <= 0) raise_expected(rt, "a positive size", size);
  return checked_field(rt, bytevector, index, (size_t)fixnum_value(size), endianness);
}

#define SIZED_LEAVES(identifier, encoding)                                                         \
  static value identifier##_ref(instance *rt, value bytevector, value index, value endianness,     \
                                value size) {                                                      \
    return load(rt, sized_field(rt, bytevector, index, endianness, size), encoding);               \
  }                                                                                                \
  static value identifier##_set(instance *rt, value bytevector, value index, value number,         \
                                value endianness, value size) {                                    \
    return store(rt, sized_field(rt, bytevector, index, endianness, size), encoding, number);      \
  }

SIZED_LEAVES(uint, ENCODING_UNSIGNED)
SIZED_LEAVES(sint, ENCODING_SIGNED)

#define PLACE T_BYTEVECTOR, T_FIXNUM
#define ROWS(identifier, name, size, encoding, takes, gives)                                       \
  {"bytevector-" name "-ref", LEAF(identifier##_ref), {PLACE, T_SYMBOL}, gives, 0},                \
      {"bytevector-" name "-set!", LEAF(identifier##_set), {PLACE, takes, T_SYMBOL}, T_OTHER, 0},  \
      {"bytevector-" name "-native-ref", LEAF(identifier##_native_ref), {PLACE}, gives, 0},        \
      {"bytevector-" name "-native-set!",                                                          \
       LEAF(identifier##_native_set),                                                              \
       {PLACE, takes},                                                                             \
       T_OTHER,                                                                                    \
       0},

const struct primitive bytevector_number_primitives[] = {
    {"bytevector-s8-ref", LEAF(s8_native_ref), {PLACE}, T_FIXNUM, P_NO_ALLOCATION},
    {"bytevector-s8-set!", LEAF(s8_native_set), {PLACE, T_FIXNUM}, T_OTHER, P_NO_ALLOCATION},
    {"bytevector-uint-ref", LEAF(uint_ref), {PLACE, T_SYMBOL, T_FIXNUM}, T_EXACT_INTEGER, 0},
    {"bytevector-sint-ref", LEAF(sint_ref), {PLACE, T_SYMBOL, T_FIXNUM}, T_EXACT_INTEGER, 0},
    {"bytevector-uint-set!", LEAF(uint_set), {PLACE, T_ANY, T_SYMBOL, T_FIXNUM}, T_OTHER, 0},
    {"bytevector-sint-set!", LEAF(sint_set), {PLACE, T_ANY, T_SYMBOL, T_FIXNUM}, T_OTHER, 0},
    NUMBER_FORMATS(ROWS) /* u16 to ieee-double */
    {0},
};
