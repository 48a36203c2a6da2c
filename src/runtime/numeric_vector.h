/* Numeric vectors, as in SRFIs 4 and 160: numbers of one type, packed as C would pack them.
 *
 * A u8vector is a bytevector. Each other type of element has an object kind of its own, so one
 * byte of the header tells what a vector holds. */
#ifndef RINGTAIL_RUNTIME_NUMERIC_VECTOR_H
#define RINGTAIL_RUNTIME_NUMERIC_VECTOR_H

#include "runtime/value.h"

enum encoding { ENCODING_UNSIGNED, ENCODING_SIGNED, ENCODING_FLOAT, ENCODING_COMPLEX };

/* X(tag, size in bytes, encoding, the type that is loaded), in the order of their object kinds.
 * cmake/Templates.cmake has the tags too. */
#define ELEMENT_TYPES(X)                                                                           \
  X(s8, 1, ENCODING_SIGNED, T_FIXNUM)                                                              \
  X(u16, 2, ENCODING_UNSIGNED, T_FIXNUM)                                                           \
  X(s16, 2, ENCODING_SIGNED, T_FIXNUM)                                                             \
  X(u32, 4, ENCODING_UNSIGNED, T_FIXNUM)                                                           \
  X(s32, 4, ENCODING_SIGNED, T_FIXNUM)                                                             \
  X(u64, 8, ENCODING_UNSIGNED, T_EXACT_INTEGER)                                                    \
  X(s64, 8, ENCODING_SIGNED, T_EXACT_INTEGER)                                                      \
  X(f32, 4, ENCODING_FLOAT, T_FLONUM)                                                              \
  X(f64, 8, ENCODING_FLOAT, T_FLONUM)                                                              \
  X(c64, 8, ENCODING_COMPLEX, T_NUMBER)                                                            \
  X(c128, 16, ENCODING_COMPLEX, T_NUMBER)                                                          \
  X(u8, 1, ENCODING_UNSIGNED, T_FIXNUM)

enum element {
#define X(tag, size, encoding, gives) ELEMENT_##tag,
  ELEMENT_TYPES(X)
#undef X
      NO_ELEMENT
};

struct element_type {
  char tag[sizeof "c128"];
  uint8_t size, encoding;
};
extern const struct element_type element_types[];

struct numeric_vector {
  value header, length;
  uint8_t bytes[];
};

static inline enum object_kind kind_of_elements(enum element element) {
  return OBJECT_NUMERIC_VECTOR + element;
}

/* NO_ELEMENT if `v` is neither a numeric vector nor a bytevector. */
static inline enum element element_of(value v) {
  if (is_bytevector(v)) return ELEMENT_u8;
  if (!has_tag(v, TAG_OBJECT) || object_kind(v) < OBJECT_NUMERIC_VECTOR) return NO_ELEMENT;
  return (enum element)(object_kind(v) - OBJECT_NUMERIC_VECTOR);
}
static inline bool is_numeric_vector(value v) { return element_of(v) != NO_ELEMENT; }

/* The elements of a numeric vector, until the next collection. */
struct packed {
  uint8_t *bytes;
  size_t count, size; /* of the elements; of them all, in bytes */
};

static inline struct packed packed_of(value v) {
  if (is_bytevector(v))
    return (struct packed){as_bytevector(v)->bytes, bytevector_length(v), bytevector_length(v)};
  struct numeric_vector *vector = as_object(v);
  size_t count = (size_t)fixnum_value(vector->length);
  return (struct packed){vector->bytes, count, count * element_types[element_of(v)].size};
}

/* The elements are not cleared. */
value make_numeric_vector(instance *rt, enum element element, size_t length);

#endif
