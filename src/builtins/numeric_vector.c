/* The primitives on numeric vectors. Each is written once, and has a row for every type of element.
 * Every name has "vector" in it: see FAMILIES in primitive.c. */
#include "builtins/bytevector.h"

#include "builtins/number/tower.h"
#include "builtins/sequence.h"

static bool holds_integer(enum element element, value n) {
  const struct element_type *type = &element_types[element];
  bool is_signed = type->encoding == ENCODING_SIGNED;
  return is_exact_integer(n) && (is_signed || integer_sign(n) >= 0) &&
         integer_length(n) + is_signed <= 8 * type->size;
}

bool element_can_hold(enum element element, value v) {
  switch (element_types[element].encoding) {
  case ENCODING_FLOAT: return is_real(v);
  case ENCODING_COMPLEX: return is_number(v);
  default: return holds_integer(element, v);
  }
}

value element_load(instance *rt, value vector, size_t index) {
  const struct element_type *type = &element_types[element_of(vector)];
  uint8_t *bytes = packed_of(vector).bytes + index * type->size;
  if (type->encoding != ENCODING_COMPLEX) return load_native(rt, bytes, type->size, type->encoding);
  size_t half = type->size / 2;
  return make_inexact_complex(rt, flonum_value(load_native(rt, bytes, half, ENCODING_FLOAT)),
                              flonum_value(load_native(rt, bytes + half, half, ENCODING_FLOAT)));
}

static void encode(instance *rt, enum element element, uint8_t *bytes, value number) {
  const struct element_type *type = &element_types[element];
  if (type->encoding != ENCODING_COMPLEX) {
    store_native(rt, bytes, type->size, type->encoding, number);
    return;
  }
  size_t half = type->size / 2;
  store_native(rt, bytes, half, ENCODING_FLOAT, number_real_part(expect_number(rt, number)));
  store_native(rt, bytes + half, half, ENCODING_FLOAT, number_imaginary_part(number));
}

void element_store(instance *rt, value vector, size_t index, value number) {
  enum element element = element_of(vector);
  encode(rt, element, packed_of(vector).bytes + index * element_types[element].size, number);
}

static struct packed expect_vector(instance *rt, enum element element, value v) {
  if (element_of(v) == element) return packed_of(v);
  const char *tag = element_types[element].tag;
  raise_expected(
      rt, arena_format(&rt->scratch, "%s %svector", strchr("sf", *tag) ? "an" : "a", tag), v);
}

/* The bytes of the elements from `start` up to `end`. */
static struct packed expect_part(instance *rt, enum element element, value v, value start,
                                 value end) {
  struct packed all = expect_vector(rt, element, v);
  struct slice slice = checked_slice(rt, v, all.count, start, end);
  size_t size = element_types[element].size;
  return (struct packed){all.bytes + slice.start * size, slice.count, slice.count * size};
}

static value fill(instance *rt, enum element element, value vector, value number, value start,
                  value end) {
  struct packed part = expect_part(rt, element, vector, start, end);
  uint8_t first[2 * sizeof(double)];
  size_t size = element_types[element].size;
  encode(rt, element, first, number);
  if (part.count) memcpy(part.bytes, first, size);
  for (size_t done = size; done < part.size; done *= 2)
    memcpy(part.bytes + done, part.bytes, done < part.size - done ? done : part.size - done);
  return UNSPECIFIED;
}

static value make(instance *rt, enum element element, value length, value number) {
  value vector = make_numeric_vector(rt, element, checked_length(rt, length));
  fill(rt, element, vector, is_absent(number) ? ZERO : number, ABSENT, ABSENT);
  return vector;
}

static value from_list(instance *rt, enum element element, value list) {
  value vector = make_numeric_vector(rt, element, checked_list_length(rt, list));
  for (size_t i = 0; is_pair(list); list = cdr(list)) element_store(rt, vector, i++, car(list));
  return vector;
}

static value to_list(instance *rt, enum element element, value vector, value start, value end) {
  struct slice slice =
      checked_slice(rt, vector, expect_vector(rt, element, vector).count, start, end);
  heap_require(rt, slice.count, sizeof(struct pair));
  value list = NULL_VALUE;
  for (size_t i = slice.count; i-- > 0;)
    list = cons(rt, element_load(rt, vector, slice.start + i), list);
  return list;
}

static size_t expect_index(instance *rt, enum element element, value vector, value index) {
  return checked_index(rt, vector, expect_vector(rt, element, vector).count, index);
}

static value copy(instance *rt, enum element element, value vector, value start, value end) {
  struct packed part = expect_part(rt, element, vector, start, end);
  value result = make_numeric_vector(rt, element, part.count);
  memcpy(packed_of(result).bytes, part.bytes, part.size);
  return result;
}

static value copy_into(instance *rt, enum element element, value to, value at, value from,
                       value start, value end) {
  struct packed target = expect_vector(rt, element, to);
  struct packed part = expect_part(rt, element, from, start, end);
  size_t index = checked_destination(rt, to, target.count, at, part.count);
  memmove(target.bytes + index * element_types[element].size, part.bytes, part.size);
  return UNSPECIFIED;
}

static value concatenate(instance *rt, enum element element, value vectors) {
  size_t count = 0;
  checked_list_length(rt, vectors);
  for (value rest = vectors; is_pair(rest); rest = cdr(rest))
    count += expect_vector(rt, element, car(rest)).count;
  value result = make_numeric_vector(rt, element, count);
  for (uint8_t *to = packed_of(result).bytes; is_pair(vectors); vectors = cdr(vectors)) {
    struct packed part = packed_of(car(vectors));
    memcpy(to, part.bytes, part.size);
    to += part.size;
  }
  return result;
}

/* Unlike a store, this takes only inexact numbers for a type of inexact elements. */
static value is_element(enum element element, value v) {
  return make_boolean(element_can_hold(element, v) &&
                      number_is_exact(v) == (element_types[element].encoding < ENCODING_FLOAT));
}

#define LEAVES(tag, size, encoding, gives)                                                         \
  static value tag##_is_element(instance *rt, value v) {                                           \
    (void)rt;                                                                                      \
    return is_element(ELEMENT_##tag, v);                                                           \
  }                                                                                                \
  static value tag##_is_vector(instance *rt, value v) {                                            \
    (void)rt;                                                                                      \
    return make_boolean(element_of(v) == ELEMENT_##tag);                                           \
  }                                                                                                \
  static value tag##_length(instance *rt, value v) {                                               \
    return make_fixnum((int64_t)expect_vector(rt, ELEMENT_##tag, v).count);                        \
  }                                                                                                \
  static value tag##_ref(instance *rt, value v, value index) {                                     \
    return element_load(rt, v, expect_index(rt, ELEMENT_##tag, v, index));                         \
  }                                                                                                \
  static value tag##_set(instance *rt, value v, value index, value number) {                       \
    element_store(rt, v, expect_index(rt, ELEMENT_##tag, v, index), number);                       \
    return UNSPECIFIED;                                                                            \
  }                                                                                                \
  static value tag##_make(instance *rt, value length, value number) {                              \
    return make(rt, ELEMENT_##tag, length, number);                                                \
  }                                                                                                \
  static value tag##_from_list(instance *rt, value list) {                                         \
    return from_list(rt, ELEMENT_##tag, list);                                                     \
  }                                                                                                \
  static value tag##_to_list(instance *rt, value v, value start, value end) {                      \
    return to_list(rt, ELEMENT_##tag, v, start, end);                                              \
  }                                                                                                \
  static value tag##_copy(instance *rt, value v, value start, value end) {                         \
    return copy(rt, ELEMENT_##tag, v, start, end);                                                 \
  }                                                                                                \
  static value tag##_copy_into(instance *rt, value to, value at, value v, value start,             \
                               value end) {                                                        \
    return copy_into(rt, ELEMENT_##tag, to, at, v, start, end);                                    \
  }                                                                                                \
  static value tag##_fill(instance *rt, value v, value number, value start, value end) {           \
    return fill(rt, ELEMENT_##tag, v, number, start, end);                                         \
  }                                                                                                \
  static value tag##_concatenate(instance *rt, value vectors) {                                    \
    return concatenate(rt, ELEMENT_##tag, vectors);                                                \
  }

ELEMENT_TYPES(LEAVES)

#define VECTOR(tag) (ELEMENT_##tag == ELEMENT_u8 ? T_BYTEVECTOR : T_NUMERIC_VECTOR)

/* clang-format off */
#define ROWS(tag, size, encoding, gives)                                                           \
  {"%" #tag "vector-element?", LEAF(tag##_is_element), {T_ANY}, T_BOOLEAN, P_PURE},                \
  {#tag "vector?", LEAF(tag##_is_vector), {T_ANY}, T_BOOLEAN, P_PURE},                             \
  {#tag "vector-length", LEAF(tag##_length), {T_ANY}, T_FIXNUM, P_NO_ALLOCATION},                  \
  {#tag "vector-ref", LEAF(tag##_ref), {T_ANY, T_FIXNUM}, gives, 0},                               \
  {#tag "vector-set!", LEAF(tag##_set), {T_ANY, T_FIXNUM, T_ANY}, T_OTHER, 0},                     \
  {"make-" #tag "vector", LEAF(tag##_make), {T_FIXNUM, T_ANY | OPTIONAL}, VECTOR(tag), 0},         \
  {#tag "vector", LEAF(tag##_from_list), {REST}, VECTOR(tag), 0},                                  \
  {"list->" #tag "vector", LEAF(tag##_from_list), {T_ANY}, VECTOR(tag), 0},                        \
  {#tag "vector->list", LEAF(tag##_to_list), {T_ANY, START_AND_END}, T_LIST, 0},                   \
  {#tag "vector-copy", LEAF(tag##_copy), {T_ANY, START_AND_END}, VECTOR(tag), 0},                  \
  {#tag "vector-copy!", LEAF(tag##_copy_into), {T_ANY, T_FIXNUM, T_ANY, START_AND_END}, T_OTHER,   \
   P_NO_ALLOCATION},                                                                               \
  {#tag "vector-fill!", LEAF(tag##_fill), {T_ANY, T_ANY, START_AND_END}, T_OTHER, 0},              \
  {#tag "vector-append", LEAF(tag##_concatenate), {REST}, VECTOR(tag), 0},                         \
  {#tag "vector-concatenate", LEAF(tag##_concatenate), {T_ANY}, VECTOR(tag), 0},
/* clang-format on */

const struct primitive numeric_vector_primitives[] = {ELEMENT_TYPES(ROWS){0}};
