/* Transfers constants, with their sharing and their cycles, at any depth.
 *
 * A macro can put any value into code. Those that are only data are shipped; one that belongs to
 * the process that expanded the program, as a procedure or a port does, is refused. */
#include "archive/archive.h"

#include "builtins/printer.h"
#include "runtime/condition.h"
#include "runtime/numeric_vector.h"
#include "runtime/object.h"
#include "runtime/record.h"
#include "syntax/procedural/procedural.h"

enum { LONGEST_SHOWN = 60 };

enum value_class { VALUE_IMMEDIATE, VALUE_SYMBOL, VALUE_OBJECT };

static void note_place(struct archive *a) {
  const struct roster *objects = &a->rosters[ROSTER_OBJECTS];
  if (!a->is_reading && objects->described + a->places.count < objects->items.count)
    PUSH(&a->rt->permanent, a->places, a->place);
}

value archive_value(struct archive *a, value v) {
  enum value_class class = !is_pointer(v) ? VALUE_IMMEDIATE
                           : is_symbol(v) ? VALUE_SYMBOL
                                          : VALUE_OBJECT;
  if (TRANSFER(a, class) == VALUE_IMMEDIATE) return (value){archive_number(a, v.bits)};
  v.bits = archive_mention(a, class == VALUE_SYMBOL ? ROSTER_SYMBOLS : ROSTER_OBJECTS, v.bits);
  note_place(a);
  return v;
}

void archive_constant(struct archive *a, struct constant *constant) {
  if (constant->slot) { /* so that its object is first mentioned here, where its place is known */
    size_t count = a->out.count;
    archive_value(a, a->rt->slots[constant->slot]);
    a->out.count = count;
  }
  constant->slot = (uint32_t)archive_mention(a, ROSTER_SLOTS, constant->slot);
  if (!constant->slot) constant->fixed = archive_value(a, constant->fixed);
}

static size_t size_in_header(value object) {
  return ((value *)as_object(object))->bits >> HEADER_SIZE_SHIFT;
}

static size_t record_size(value record) {
  const struct record_type *type = type_of_record(record);
  return align_object(sizeof(struct record) + (size_t)fixnum_value(type->field_count) * WORD_SIZE);
}

static value string_shell(struct archive *a, value string) {
  size_t length = archive_number(a, a->is_reading ? 0 : string_length(string));
  bool is_wide = archive_number(a, !a->is_reading && string_is_wide(string));
  if (a->is_reading) string = make_string(a->rt, length, is_wide);
  if (is_wide)
    archive_bytes(a, string_wide(string), length * sizeof(uint32_t));
  else
    archive_bytes(a, string_narrow(string), length);
  return string;
}

static value bytevector_shell(struct archive *a, value bytevector) {
  size_t length = archive_number(a, a->is_reading ? 0 : bytevector_length(bytevector));
  if (a->is_reading) bytevector = make_bytevector(a->rt, length);
  archive_bytes(a, as_bytevector(bytevector)->bytes, length);
  return bytevector;
}

static value record_shell(struct archive *a, value record) {
  size_t size = archive_number(a, a->is_reading ? 0 : record_size(record));
  if (!a->is_reading) return record;
  return tag_pointer(memset(heap_allocate(a->rt, size, CONTENTS_TRACED), 0, size), TAG_RECORD);
}

/* The padding is left out, since it holds whatever was there before. */
static size_t raw_size(value object) {
  if (is_flonum(object)) return sizeof(struct boxed_flonum);
  if (is_numeric_vector(object)) return sizeof(struct numeric_vector) + packed_of(object).size;
  int64_t limbs = ((const struct bignum *)as_object(object))->size;
  return sizeof(struct bignum) + (size_t)(limbs < 0 ? -limbs : limbs) * sizeof(uint64_t);
}

static value object_shell(struct archive *a, value object) {
  enum object_kind kind = archive_number(a, a->is_reading ? 0 : object_kind(object));
  bool is_raw = !object_kind_is_traced(kind);
  size_t size = archive_number(a, a->is_reading ? 0
                                  : is_raw      ? raw_size(object)
                                                : size_in_header(object));
  if (a->is_reading) object = make_object(a->rt, kind, size);
  if (is_raw) archive_bytes(a, (value *)as_object(object) + 1, size - WORD_SIZE);
  return object;
}

uintptr_t describe_shell(struct archive *a, uintptr_t object) {
  value v = {object};
  switch (archive_number(a, object & POINTER_MASK)) {
  case TAG_PAIR: return object ? object : cons(a->rt, NULL_VALUE, NULL_VALUE).bits;
  case TAG_VECTOR: {
    size_t length = archive_number(a, object ? vector_length(v) : 0);
    return object ? object : make_vector(a->rt, length, FALSE_VALUE).bits;
  }
  case TAG_STRING: return string_shell(a, v).bits;
  case TAG_BYTEVECTOR: return bytevector_shell(a, v).bits;
  case TAG_RECORD: return record_shell(a, v).bits;
  default: return object_shell(a, v).bits;
  }
}

static bool is_data(value v) {
  if (!has_tag(v, TAG_OBJECT)) return !is_closure(v);
  switch (object_kind(v)) {
  case OBJECT_FLONUM:
  case OBJECT_BIGNUM:
  case OBJECT_RATIO:
  case OBJECT_COMPLEX:
  case OBJECT_CONSTRUCTOR:
  case OBJECT_SYNTAX:
  case OBJECT_RECORD_TYPE: return true;
  default: return is_numeric_vector(v);
  }
}

/* A library that ran for a macro's sake runs again when the program starts, and makes new types. */
static bool is_made_again(const struct archive *a, value v) {
  if (!is_object(v, OBJECT_RECORD_TYPE) || is_true(as_record_type(v)->uid)) return false;
  const struct roster *globals = &a->rosters[ROSTER_GLOBALS];
  FOR_EACH (i, globals->items)
    if (same(a->rt->slots[((struct global *)globals->items.items[i])->slot], v)) return true;
  return false;
}

static void refuse_unless_data(struct archive *a, value v) {
  const struct roster *objects = &a->rosters[ROSTER_OBJECTS];
  a->place = a->places.items[map_find(&objects->numbers, v.bits)->word - 1 - objects->described];
  if (!is_data(v))
    raise_at(a->rt, CONDITION_SYNTAX, a->place,
             "a macro has put it in the code: have the macro write an expression that makes it",
             "cannot ship the constant %s, which exists only while the program is expanded",
             print_abbreviated(a->rt, v, PRINT_WRITE, LONGEST_SHOWN));
  if (is_made_again(a, v))
    raise_at(a->rt, CONDITION_SYNTAX, a->place,
             "make the type nongenerative, or have the macro write an expression that makes it",
             "cannot ship a constant of the record type %s, which is made anew when the program "
             "starts",
             symbol_name(as_record_type(v)->name));
}

static void transfer_fields(struct archive *a, value *fields, size_t count) {
  for (size_t i = 0; i < count; i++) heap_store(a->rt, &fields[i], archive_value(a, fields[i]));
}

/* Environments are not shipped, so a name keeps only its spelling. */
static void transfer_syntax(struct archive *a, struct syntax_object *object) {
  transfer_fields(a, &object->datum, 1);
  bool is_plain = archive_number(a, is_true(object->aliases));
  if (!a->is_reading) return;
  object->aliases = is_plain ? NULL_VALUE : FALSE_VALUE;
  heap_store(a->rt, &object->context, make_context(a->rt, (struct context){0}));
}

uintptr_t describe_contents(struct archive *a, uintptr_t object) {
  value v = {object};
  if (!a->is_reading) refuse_unless_data(a, v);
  if (is_pair(v)) transfer_fields(a, untag(v, TAG_PAIR), 2);
  if (is_vector(v)) transfer_fields(a, as_vector(v)->items, vector_length(v));
  if (is_record(v)) /* its type may not have been filled in yet */
    transfer_fields(a, untag(v, TAG_RECORD),
                    archive_number(a, a->is_reading ? 0 : record_size(v) / WORD_SIZE));
  if (is_wrapped(v))
    transfer_syntax(a, as_wrapped(v));
  else if (has_tag(v, TAG_OBJECT) && object_kind_is_traced(object_kind(v)))
    transfer_fields(a, (value *)as_object(v) + 1, size_in_header(v) / WORD_SIZE - 1);
  if (a->is_reading && is_object(v, OBJECT_RECORD_TYPE) && is_true(as_record_type(v)->uid))
    remember_record_type(a->rt, v);
  return object;
}
