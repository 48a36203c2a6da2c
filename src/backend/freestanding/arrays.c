/* Local arrays: what make-bytevector and make-vector give, for a constant length.
 *
 * Each place that makes one has its storage in the C function's frame, with a copy for every depth
 * of a bounded recursion. Scheme would make a new array each time. So a program is refused if it
 * could come back to that place while it still holds the old one: by handing the array to the next
 * turn of a loop around the place, or to a tail call within a cycle. */
#include "backend/freestanding/translator.h"

static uint64_t element_size(enum c_type array) { return array == C_BYTES ? 1 : sizeof(int64_t); }

static enum c_type array_type(struct translator *t, const char *name,
                              struct c_expression **operands, size_t count, struct span span) {
  bool has_bytes = !strcmp(name, "make-bytevector");
  if (count != 2 && !(has_bytes && count == 1))
    REFUSE(t, span, NULL, "%s: expected a length and a first value for the elements", name);
  return has_bytes ? C_BYTES : operands[1]->type == C_DOUBLE ? C_DOUBLES : C_INTS;
}

bool makes_array(const char *name) {
  return !strcmp(name, "make-bytevector") || !strcmp(name, "make-vector");
}

struct c_expression *make_local_array(struct converter *c, const char *name,
                                      struct c_expression **operands, size_t count,
                                      struct span span) {
  struct translator *t = c->t;
  enum c_type type = array_type(t, name, operands, count, span);
  const struct c_expression *length = known_literal(operands[0]);
  if (!length || length->type != C_INT || length->integer < 1 || length->integer > C_ARRAY_LIMIT)
    REFUSE(t, operands[0]->span, "an array of any length can come from the caller",
           "%s: the length of a local array is a constant from 1 to %d", name, C_ARRAY_LIMIT);
  if (count == 2 && type != C_DOUBLES) {
    operands[1] = convert_integer(t, operands[1], C_INT);
    expect_c_type(t, operands[1], C_INT, "an element of an array");
  }

  struct c_storage *storage = NEW(t->arena, struct c_storage);
  *storage =
      (struct c_storage){type, (size_t)length->integer, c->function->storages.count, span, 0, 0};
  PUSH(t->arena, c->function->storages, storage);
  struct c_expression *place = new_expression(t, EXPRESSION_STORAGE, type, span);
  place->storage = storage;
  struct c_expression *array = hold_value(t, c->block, "array", place);
  storage->variable = array->variable;
  array->variable->is_unnamed = true;

  struct c_expression *filling[] = {array,
                                    count == 2 ? operands[1] : integer_literal(t, C_INT, 0, span)};
  add_statement(t, c->block, STATEMENT_EVALUATE, span)->expression = apply_operation(
      t, c->block, type == C_BYTES ? "bytevector-fill!" : "vector-fill!", filling, 2, span);
  return array;
}

void note_arrays_kept(struct converter *c, struct c_expression *const *values, size_t count,
                      size_t first_storage) {
  for (size_t i = 0; i < count; i++)
    if (is_array(values[i]->type))
      PUSH(c->t->arena, c->kept, (struct kept_array){values[i], first_storage});
}

/* What a parameter holds was made by another call, or at a lesser depth. */
static bool is_parameter(const struct c_function *function, const struct c_variable *variable) {
  FOR_EACH (i, function->parameters)
    if (function->parameters.items[i].variable == variable) return true;
  return false;
}

static void check_kept(struct converter *c, const struct kept_array *kept,
                       const struct c_expression *array, struct map *seen) {
  check_c_stack(c->t->rt);
  if (array->kind == EXPRESSION_STORAGE && array->storage->number >= kept->first_storage)
    REFUSE(c->t, kept->array->span, "make the array before the loop, or the cycle, is entered",
           "this local array would still be in use when it is made again");
  if (array->kind != EXPRESSION_VARIABLE || is_parameter(c->function, array->variable) ||
      map_enter(seen, (uintptr_t)array->variable)->word++)
    return;
  FOR_EACH (i, array->variable->sources)
    check_kept(c, kept, array->variable->sources.items[i], seen);
}

void check_arrays_kept(struct converter *c) {
  for (size_t i = 0; i < c->kept.count && c->function->storages.count; i++)
    check_kept(c, &c->kept.items[i], c->kept.items[i].array, &(struct map){.arena = c->t->arena});
}

void measure_arrays(struct translator *t, struct c_group *group) {
  uint64_t own = 0, below = 0;
  FOR_EACH (i, group->members) {
    const struct c_function *member = group->members.items[i];
    FOR_EACH (j, member->storages) {
      const struct c_storage *storage = member->storages.items[j];
      own += storage->count * element_size(storage->type) * (uint64_t)(group->max_depth + 1);
      if (own > C_FRAME_ARRAY_LIMIT)
        REFUSE(t, storage->span,
               group->max_depth ? "there is a copy for each level of max-depth" : NULL,
               "the local arrays of %s take more than %d bytes", member->hint, C_FRAME_ARRAY_LIMIT);
    }
    FOR_EACH (j, member->calls) {
      const struct c_group *callee = member->calls.items[j].callee->group;
      if (callee != group && callee->array_bytes > below) below = callee->array_bytes;
    }
  }
  group->array_bytes = own + below;
}
