/* Vectors: making, indexing, copying and converting them. */
#include "builtins/sequence.h"

/* The caller stores every item, and neither allocates nor raises until it has. */
static value make_unfilled_vector(instance *rt, size_t length) {
  if (length >= LARGE_OBJECT_SIZE / WORD_SIZE) heap_require(rt, length, WORD_SIZE);
  size_t size = align_object(sizeof(struct vector) + length * WORD_SIZE);
  value *words = heap_allocate(rt, size, CONTENTS_TRACED);
  words[size / WORD_SIZE - 1] = make_fixnum(0); /* the padding, if there is any */
  words[0] = make_fixnum((int64_t)length);
  return tag_pointer(words, TAG_VECTOR);
}

static value *items_of(value vector) { return as_vector(vector)->items; }

/* Applies the write barrier to slots of one vector that were written without it. */
static void remember_slots(instance *rt, value *slots, size_t count) {
  if (is_young(rt, (uintptr_t)slots)) return;
  for (size_t i = 0; i < count; i++)
    if (is_young(rt, slots[i].bits)) heap_store(rt, &slots[i], slots[i]);
}

static value vector_p(instance *rt, value v) {
  (void)rt;
  return make_boolean(is_vector(v));
}

static value vector_make(instance *rt, value length, value fill) {
  value vector =
      make_vector(rt, checked_length(rt, length), is_absent(fill) ? make_fixnum(0) : fill);
  if (!is_young(rt, fill.bits)) heap_note_filled(rt, vector);
  return vector;
}

static value vector_size(instance *rt, value vector) {
  (void)rt;
  return as_vector(vector)->length;
}

static value vector_ref(instance *rt, value vector, value index) {
  return items_of(vector)[checked_index(rt, vector, vector_length(vector), index)];
}

static value vector_set(instance *rt, value vector, value index, value v) {
  heap_store(rt, items_of(vector) + checked_index(rt, vector, vector_length(vector), index), v);
  return UNSPECIFIED;
}

static value vector_fill(instance *rt, value vector, value fill, value start, value end) {
  struct slice slice = checked_slice(rt, vector, vector_length(vector), start, end);
  value *slots = items_of(vector) + slice.start;
  for (size_t i = 0; i < slice.count; i++) slots[i] = fill;
  if (is_young(rt, fill.bits)) remember_slots(rt, slots, slice.count);
  return UNSPECIFIED;
}

static value vector_copy(instance *rt, value vector, value start, value end) {
  struct slice slice = checked_slice(rt, vector, vector_length(vector), start, end);
  value copy = make_unfilled_vector(rt, slice.count);
  memcpy(items_of(copy), items_of(vector) + slice.start, slice.count * WORD_SIZE);
  return copy;
}

static value vector_copy_into(instance *rt, value to, value at, value from, value start,
                              value end) {
  struct slice slice = checked_slice(rt, from, vector_length(from), start, end);
  value *slots = items_of(to) + checked_destination(rt, to, vector_length(to), at, slice.count);
  memmove(slots, items_of(from) + slice.start, slice.count * WORD_SIZE);
  remember_slots(rt, slots, slice.count);
  return UNSPECIFIED;
}

static value vector_append(instance *rt, value vectors) {
  size_t length = 0;
  for (value list = vectors; is_pair(list); list = cdr(list)) {
    if (!is_vector(car(list))) raise_expected(rt, "a vector", car(list));
    length += vector_length(car(list));
  }
  value result = make_unfilled_vector(rt, length);
  for (value *to = items_of(result); is_pair(vectors); vectors = cdr(vectors)) {
    size_t count = vector_length(car(vectors));
    memcpy(to, items_of(car(vectors)), count * WORD_SIZE);
    to += count;
  }
  return result;
}

static value list_to_vector(instance *rt, value list) {
  value vector = make_unfilled_vector(rt, checked_list_length(rt, list));
  for (value *to = items_of(vector); is_pair(list); list = cdr(list)) *to++ = car(list);
  return vector;
}

/* The last step of vector-map, which has counted the list. */
static value reversed_list_to_vector(instance *rt, value list, value length) {
  size_t count = (size_t)fixnum_value(length);
  value vector = make_unfilled_vector(rt, count);
  for (; count; list = cdr(list)) items_of(vector)[--count] = car(list);
  return vector;
}

static value vector_to_list(instance *rt, value vector, value start, value end) {
  struct slice slice = checked_slice(rt, vector, vector_length(vector), start, end);
  heap_require(rt, slice.count, sizeof(struct pair));
  value list = NULL_VALUE;
  for (size_t i = slice.count; i--;) list = cons(rt, items_of(vector)[slice.start + i], list);
  return list;
}

const struct primitive vector_primitives[] = {
    {"vector?", LEAF(vector_p), {T_ANY}, T_BOOLEAN, P_PURE},
    {"make-vector", LEAF(vector_make), {T_FIXNUM, T_ANY | OPTIONAL}, T_VECTOR, 0},
    {"vector", LEAF(list_to_vector), {REST}, T_VECTOR, P_REMOVABLE},
    {"vector-length", LEAF(vector_size), {T_VECTOR}, T_FIXNUM, P_PURE},
    {"vector-ref", LEAF(vector_ref), {T_VECTOR, T_FIXNUM}, T_ANY, P_NO_ALLOCATION},
    {"vector-set!", LEAF(vector_set), {T_VECTOR, T_FIXNUM, T_ANY}, T_OTHER, P_NO_ALLOCATION},
    {"vector-fill!", LEAF(vector_fill), {T_VECTOR, T_ANY, START_AND_END}, T_OTHER, P_NO_ALLOCATION},
    {"vector-copy", LEAF(vector_copy), {T_VECTOR, START_AND_END}, T_VECTOR, 0},
    {"vector-copy!",
     LEAF(vector_copy_into),
     {T_VECTOR, T_FIXNUM, T_VECTOR, START_AND_END},
     T_OTHER,
     P_NO_ALLOCATION},
    {"vector-append", LEAF(vector_append), {REST}, T_VECTOR, 0},
    {"list->vector", LEAF(list_to_vector), {T_ANY}, T_VECTOR, 0},
    {"%vector-map", LEAF(reversed_list_to_vector), {T_ANY, T_FIXNUM}, T_VECTOR, P_REMOVABLE},
    {"vector->list", LEAF(vector_to_list), {T_VECTOR, START_AND_END}, T_LIST, 0},
    {0},
};
