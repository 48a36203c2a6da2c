/* C's own integer types, which exist only at the boundary, and the two that exist inside.
 *
 * Inside, an integer is an int, of 64 bits with a sign, or a uint64. Each becomes the other where
 * an operation or a declared type needs it, and traps unless it is the same number afterwards. */
#include "backend/freestanding/translator.h"

#define NARROW(name, spelling, guard)                                                              \
  {                                                                                                \
    name, spelling, { "to " name, "ii", guard "($1, $L)", MAY_TRAP }                               \
  }

static const struct c_boundary boundaries[] = {
    NARROW("uint8", "uint8_t", "rt_byte"),
    NARROW("int8", "int8_t", "rt_int8"),
    NARROW("uint16", "uint16_t", "rt_uint16"),
    NARROW("int16", "int16_t", "rt_int16"),
    NARROW("uint32", "uint32_t", "rt_uint32"),
    NARROW("int32", "int32_t", "rt_int32"),
    NARROW("c-unsigned", "unsigned", "rt_unsigned"),
    NARROW("c-int", "int", "rt_c_int"),
    NARROW("c-long", "long", "rt_long"),
};

static const struct c_operation widening = {"from C", "ii", "(int64_t)#1", 0};

const struct c_boundary *boundary_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(boundaries); i++)
    if (!strcmp(boundaries[i].name, name)) return &boundaries[i];
  return NULL;
}

struct c_expression *narrow_for_c(struct translator *t, struct c_expression *integer,
                                  const struct c_boundary *boundary) {
  return boundary ? make_operation(t, &boundary->narrowing, C_INT, &integer, 1, integer->span)
                  : integer;
}

struct c_expression *widen_from_c(struct translator *t, struct c_expression *integer,
                                  const struct c_boundary *boundary) {
  return boundary ? make_operation(t, &widening, C_INT, &integer, 1, integer->span) : integer;
}

bool needs_wrapper(const struct c_function *function) {
  bool is_narrow = function->result_boundary;
  FOR_EACH (i, function->parameters) is_narrow |= function->parameters.items[i].boundary != NULL;
  return is_narrow && function->linkage == LINKAGE_EXPORTED;
}

struct c_expression *convert_integer(struct translator *t, struct c_expression *expression,
                                     enum c_type type) {
  if (expression->type == type || !is_integer_type(expression->type) || !is_integer_type(type))
    return expression;
  if (expression->kind == EXPRESSION_LITERAL && expression->integer >= 0) {
    struct c_expression *literal = arena_copy(t->arena, expression, sizeof *expression);
    literal->type = type;
    return literal;
  }
  return apply_operation(t, NULL, type == C_INT ? "to int" : "to uint64", &expression, 1,
                         expression->span);
}
