/* Constructors for heap objects. None of them collects; see heap.h. */
#ifndef RINGTAIL_RUNTIME_OBJECT_H
#define RINGTAIL_RUNTIME_OBJECT_H

#include "runtime/heap.h"

static inline value cons(instance *rt, value first, value rest) {
  struct pair *pair = heap_allocate(rt, sizeof *pair, CONTENTS_TRACED);
  *pair = (struct pair){first, rest};
  return tag_pointer(pair, TAG_PAIR);
}

static inline value list1(instance *rt, value a) { return cons(rt, a, NULL_VALUE); }
static inline value list2(instance *rt, value a, value b) { return cons(rt, a, list1(rt, b)); }

bool object_kind_is_traced(enum object_kind kind);

/* An object of `size` bytes, header included. A traced one is filled with zeros. */
value make_object(instance *rt, enum object_kind kind, size_t size);

value make_boxed_flonum(instance *rt, double number);
static inline value make_flonum(instance *rt, double number) {
  value result;
  return try_immediate_flonum(number, &result) ? result : make_boxed_flonum(rt, number);
}

value make_vector(instance *rt, size_t length, value fill);
/* The bytes are not cleared. */
value make_bytevector(instance *rt, size_t length);
value make_handle(instance *rt, enum object_kind kind, void *target);
static inline void *handle_target(value v) { return ((struct handle *)as_object(v))->target; }
/* What (values item ...) returns. */
value make_values(instance *rt, size_t count, const value *items);

/* The characters are not cleared. A wide string may hold narrow characters only. */
value make_string(instance *rt, size_t length, bool wide);
/* Gives a narrow string a wide text with the same characters. */
void string_widen(instance *rt, value string);
/* Bytes that are not UTF-8 become U+FFFD. */
value string_from_utf8(instance *rt, const char *bytes, size_t length);
/* Characters [start, end) as UTF-8 in the scratch arena, with a zero byte after them. `length`,
 * unless NULL, receives the number of bytes. */
char *string_to_utf8(instance *rt, value string, size_t start, size_t end, size_t *length);

/* The number of elements, or -1 for an improper or circular list. */
int64_t list_length(value list);

#endif
