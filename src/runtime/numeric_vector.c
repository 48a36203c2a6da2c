/* The types of a numeric vector's elements, and making one. */
#include "runtime/numeric_vector.h"

#include "runtime/object.h"

const struct element_type element_types[] = {
#define X(tag, size, encoding, gives) {#tag, size, encoding},
    ELEMENT_TYPES(X)
#undef X
};

value make_numeric_vector(instance *rt, enum element element, size_t length) {
  if (element == ELEMENT_u8) return make_bytevector(rt, length);
  size_t size = element_types[element].size;
  if (length >= LARGE_OBJECT_SIZE / size) heap_require(rt, length, size);
  value vector =
      make_object(rt, kind_of_elements(element), sizeof(struct numeric_vector) + length * size);
  ((struct numeric_vector *)as_object(vector))->length = make_fixnum((int64_t)length);
  return vector;
}
