/* Makes the expressions and statements of code.h, and checks their types. */
#include "backend/freestanding/translator.h"

static const struct {
  char letter;
  const char *description, *spelling;
} types[] = {
#define X(type, letter, description, spelling) {letter, description, spelling},
    C_TYPES(X)
#undef X
};

char c_type_letter(enum c_type type) { return types[type].letter; }
const char *c_type_description(enum c_type type) { return types[type].description; }
const char *c_type_spelling(enum c_type type) { return types[type].spelling; }

struct c_expression *new_expression(struct translator *t, enum c_expression_kind kind,
                                    enum c_type type, struct span span) {
  struct c_expression *expression = NEW(t->arena, struct c_expression);
  *expression = (struct c_expression){.kind = kind, .type = type, .span = span, .size = 1};
  return expression;
}

void set_operands(struct translator *t, struct c_expression *expression,
                  struct c_expression *const *operands, size_t count) {
  expression->operands = NEW_ARRAY(t->arena, struct c_expression *, count);
  expression->count = count;
  for (size_t i = 0; i < count; i++) {
    expression->operands[i] = operands[i];
    expression->behaviour |= operands[i]->behaviour;
    expression->size += operands[i]->size;
  }
}

struct c_expression *integer_literal(struct translator *t, enum c_type type, int64_t integer,
                                     struct span span) {
  struct c_expression *literal = new_expression(t, EXPRESSION_LITERAL, type, span);
  literal->integer = integer;
  return literal;
}

struct c_expression *real_literal(struct translator *t, double real, struct span span) {
  struct c_expression *literal = new_expression(t, EXPRESSION_LITERAL, C_DOUBLE, span);
  literal->real = real;
  return literal;
}

struct c_variable *new_c_variable(struct translator *t, const char *hint, enum c_type type) {
  struct c_variable *variable = NEW(t->arena, struct c_variable);
  variable->hint = hint;
  variable->type = type;
  return variable;
}

struct c_expression *read_variable(struct translator *t, struct c_variable *variable,
                                   struct span span) {
  struct c_expression *expression = new_expression(t, EXPRESSION_VARIABLE, variable->type, span);
  expression->variable = variable;
  if (variable->is_assigned) expression->behaviour = MAY_READ;
  return expression;
}

void append_block(struct c_block *block, struct c_block more) {
  if (!more.first) return;
  *(block->first ? &block->last->next : &block->first) = more.first;
  block->last = more.last;
}

struct c_statement *add_statement(struct translator *t, struct c_block *block,
                                  enum c_statement_kind kind, struct span span) {
  struct c_statement *statement = NEW(t->arena, struct c_statement);
  statement->kind = kind;
  statement->span = span;
  append_block(block, (struct c_block){statement, statement});
  return statement;
}

void add_store(struct translator *t, struct c_block *block, enum c_statement_kind kind,
               struct c_variable *variable, struct c_expression *expression, struct span span) {
  struct c_statement *statement = add_statement(t, block, kind, span);
  statement->variable = variable;
  statement->expression = expression;
  if (expression && is_array(expression->type)) note_array_flow(t, variable, expression);
}

struct c_expression *hold_value(struct translator *t, struct c_block *block, const char *hint,
                                struct c_expression *expression) {
  struct c_variable *variable = new_c_variable(t, hint, expression->type);
  add_store(t, block, STATEMENT_DECLARE, variable, expression, expression->span);
  return read_variable(t, variable, expression->span);
}

static bool mentions(const struct c_expression *expression, const struct c_variable *variable) {
  if (expression->kind == EXPRESSION_VARIABLE || expression->kind == EXPRESSION_ADDRESS)
    return expression->variable == variable;
  for (uint32_t i = 0; i < expression->count; i++)
    if (mentions(expression->operands[i], variable)) return true;
  return false;
}

/* The first waiting move whose target no other needs, or `targets.count`. */
static size_t find_free_move(c_variables targets, struct c_expression *const *waiting) {
  FOR_EACH (i, targets) {
    bool is_free = waiting[i];
    for (size_t j = 0; j < targets.count && is_free; j++)
      is_free = j == i || !waiting[j] || !mentions(waiting[j], targets.items[i]);
    if (is_free) return i;
  }
  return targets.count;
}

/* Where the moves form a cycle, one value waits in a new variable. A pointer is never part of one:
 * members of a group share the pointer to a variable, so that it does not move at all. */
c_variables add_moves(struct translator *t, struct c_block *block, c_variables targets,
                      struct c_expression *const *values, struct span span) {
  struct c_expression **waiting = NEW_ARRAY(t->arena, struct c_expression *, targets.count);
  c_variables unmoved = {0};
  FOR_EACH (i, targets) {
    bool is_variable =
        values[i]->kind == EXPRESSION_VARIABLE || values[i]->kind == EXPRESSION_ADDRESS;
    if (is_variable && values[i]->variable == targets.items[i])
      PUSH(t->arena, unmoved, targets.items[i]);
    else
      waiting[i] = values[i];
  }
  struct c_block afterwards = {0};
  for (size_t done = unmoved.count; done < targets.count; done++) {
    size_t i = find_free_move(targets, waiting);
    if (i < targets.count) {
      add_store(t, block, STATEMENT_ASSIGN, targets.items[i], waiting[i], span);
    } else {
      for (i = 0; !waiting[i];) i++;
      const char *hint = arena_format(t->arena, "next-%s", targets.items[i]->hint);
      add_store(t, &afterwards, STATEMENT_ASSIGN, targets.items[i],
                hold_value(t, block, hint, waiting[i]), span);
    }
    waiting[i] = NULL;
  }
  append_block(block, afterwards);
  return unmoved;
}

void note_array_written(struct translator *t, const struct c_expression *array) {
  check_c_stack(t->rt);
  if (array->kind == EXPRESSION_STORAGE) return;
  if (array->kind == EXPRESSION_CONSTANT)
    REFUSE(t, array->span, "a declare-c that only reads an array says so, as in (const bytes)",
           "this table is a constant, but it goes where it may be changed");
  struct c_variable *variable = array->variable;
  if (variable->is_declared_const)
    REFUSE(t, array->span, NULL, "%s is declared const, but it may be changed here",
           variable->hint);
  if (variable->is_written) return;
  variable->is_written = true;
  FOR_EACH (i, variable->sources) note_array_written(t, variable->sources.items[i]);
}

void note_array_flow(struct translator *t, struct c_variable *variable,
                     struct c_expression *source) {
  if (source->kind == EXPRESSION_CONSTANT) source->constant->is_passed = true;
  PUSH(t->arena, variable->sources, source);
  if (variable->is_written) note_array_written(t, source);
}

void expect_c_value(struct translator *t, const struct c_expression *expression) {
  if (expression->type != C_VOID) return;
  if (expression->kind == EXPRESSION_NOTHING && expression->mixture)
    REFUSE(t, expression->span, "every branch must give the same type",
           "this value has no one type in C: it may be %s", expression->mixture);
  REFUSE(t, expression->span, "an if, cond or case that gives a value needs an else",
         "a value is needed, but this may give none");
}

void expect_c_type(struct translator *t, const struct c_expression *expression, enum c_type type,
                   const char *what) {
  if (expression->type == type) return;
  expect_c_value(t, expression);
  const char *hint = NULL;
  if (type == C_DOUBLE && expression->type == C_INT) hint = "write 0.0 for 0, or use inexact";
  if (type == C_INT && expression->type == C_DOUBLE)
    hint = "use exact, or make it a double from the start, with 0.0 for 0";
  if (type == C_INT && expression->type == C_UINT64)
    hint = "make it a uint64 from the start, as with (wrap-uint64 0)";
  if (type == C_BOOL) hint = "compare it with something: in Scheme, all but #f is true";
  REFUSE(t, expression->span, hint, "%s: expected %s, got %s", what, c_type_description(type),
         c_type_description(expression->type));
}
