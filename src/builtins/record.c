/* Records: the primitives that define-record-type expands to. */
#include "builtins/primitive.h"
#include "runtime/condition.h"
#include "runtime/object.h"

static value make_record_type(instance *rt, value name, value field_names) {
  value result = make_object(rt, OBJECT_RECORD_TYPE, sizeof(struct record_type));
  struct record_type *type = as_object(result);
  type->name = name;
  type->field_count = make_fixnum(list_length(field_names));
  type->field_names = field_names;
  return result;
}

static value make_record(instance *rt, value type, value fields) {
  size_t count = (size_t)fixnum_value(((struct record_type *)as_object(type))->field_count);
  size_t size = align_object(sizeof(struct record) + count * WORD_SIZE);
  struct record *record = memset(heap_allocate(rt, size, CONTENTS_TRACED), 0, size);
  record->type = type;
  for (size_t i = 0; i < count; i++, fields = cdr(fields)) record->fields[i] = car(fields);
  return tag_pointer(record, TAG_RECORD);
}

static value record_p(instance *rt, value object, value type) {
  (void)rt;
  return make_boolean(is_record(object) && same(as_record(object)->type, type));
}

static value *field_of(instance *rt, value object, value type, value index, value who) {
  if (is_true(record_p(rt, object, type))) return &as_record(object)->fields[fixnum_value(index)];
  const char *name = symbol_name(((struct record_type *)as_object(type))->name);
  int length = (int)strlen(name);
  bool bracketed = length > 2 && name[0] == '<' && name[length - 1] == '>';
  raise_error(rt, CONDITION_ERROR, list1(rt, object), "%s: expected a record of type %.*s, got",
              symbol_name(who), length - 2 * bracketed, name + bracketed);
}

static value record_ref(instance *rt, value object, value type, value index, value who) {
  return *field_of(rt, object, type, index, who);
}

static value record_set(instance *rt, value object, value type, value index, value v, value who) {
  heap_store(rt, field_of(rt, object, type, index, who), v);
  return UNSPECIFIED;
}

const struct primitive record_primitives[] = {
    {"%make-record-type", LEAF(make_record_type), {T_SYMBOL, T_ANY}, T_OTHER, P_REMOVABLE},
    {"%record", LEAF(make_record), {T_ANY, REST}, T_RECORD, P_REMOVABLE},
    {"%record?", LEAF(record_p), {T_ANY, T_ANY}, T_BOOLEAN, P_REMOVABLE | P_NO_ALLOCATION},
    {"%record-ref",
     LEAF(record_ref),
     {T_ANY, T_ANY, T_FIXNUM, T_SYMBOL},
     T_ANY,
     P_NO_ALLOCATION | P_NAMELESS},
    {"%record-set!",
     LEAF(record_set),
     {T_ANY, T_ANY, T_FIXNUM, T_ANY, T_SYMBOL},
     T_OTHER,
     P_NO_ALLOCATION | P_NAMELESS},
    {0},
};
