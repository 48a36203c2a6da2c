/* The ways in which numbers lie in bytevectors and numeric vectors, for their leaves and for the
 * compiler's rules. */
#ifndef RINGTAIL_BUILTINS_BYTEVECTOR_H
#define RINGTAIL_BUILTINS_BYTEVECTOR_H

#include "runtime/numeric_vector.h"
#include "runtime/types.h"

/* X(identifier, name, size in bytes, encoding, the type that is stored, the type that is loaded).
 * A row makes bytevector-NAME-ref and -set!, which take an endianness, and
 * bytevector-NAME-native-ref and -set!, which take an index that is a multiple of the size. */
#define NUMBER_FORMATS(X)                                                                          \
  X(u16, "u16", 2, ENCODING_UNSIGNED, T_FIXNUM, T_FIXNUM)                                          \
  X(s16, "s16", 2, ENCODING_SIGNED, T_FIXNUM, T_FIXNUM)                                            \
  X(u32, "u32", 4, ENCODING_UNSIGNED, T_FIXNUM, T_FIXNUM)                                          \
  X(s32, "s32", 4, ENCODING_SIGNED, T_FIXNUM, T_FIXNUM)                                            \
  X(u64, "u64", 8, ENCODING_UNSIGNED, T_ANY, T_EXACT_INTEGER)                                      \
  X(s64, "s64", 8, ENCODING_SIGNED, T_ANY, T_EXACT_INTEGER)                                        \
  X(f32, "ieee-single", 4, ENCODING_FLOAT, T_ANY, T_FLONUM)                                        \
  X(f64, "ieee-double", 8, ENCODING_FLOAT, T_ANY, T_FLONUM)

enum endianness { ENDIANNESS_LITTLE, ENDIANNESS_BIG, NO_ENDIANNESS };
#define NATIVE_ENDIANNESS                                                                          \
  (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ENDIANNESS_BIG : ENDIANNESS_LITTLE)

/* What a symbol names. */
enum endianness endianness_of(value symbol);
/* The same, but it raises if that is nothing. */
enum endianness expect_endianness(instance *rt, value symbol);

/* An unsigned integer of up to eight bytes. */
uint64_t load_bytes(const uint8_t *bytes, size_t size, enum endianness endianness);
void store_bytes(uint8_t *bytes, size_t size, enum endianness endianness, uint64_t word);

/* A real number in the machine's own order of bytes. Storing raises unless it fits. */
value load_native(instance *rt, const uint8_t *bytes, size_t size, enum encoding encoding);
void store_native(instance *rt, uint8_t *bytes, size_t size, enum encoding encoding, value number);

/* numeric_vector.c. The index is in range. Storing raises unless the vector can hold the number. */
bool element_can_hold(enum element element, value v);
value element_load(instance *rt, value vector, size_t index);
void element_store(instance *rt, value vector, size_t index, value number);

#endif
