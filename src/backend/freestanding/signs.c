/* Finds the ints that are never negative, across the whole program.
 *
 * Such an index needs only the comparison `i < length`, with signs. That is the test which the
 * source's own loop has usually just made, so a C compiler drops the check, and then the one on
 * i + 1 too. Every variable starts as never negative, until something stored in it may be. */
#include "backend/freestanding/translator.h"

struct sign_search {
  struct translator *t;
  ARRAY(struct c_variable *) negative; /* whose readers have not yet been looked at again */
};

/* How the sign of a result follows from its operands'. Overflow traps, so it changes no sign. */
enum sign_rule { ALWAYS, IF_FIRST, IF_LAST, IF_ANY, IF_ALL, IF_BRANCHES };

static const struct {
  const char *name;
  enum sign_rule rule;
} rules[] = {
    {"bytevector-length", ALWAYS},
    {"bytevector-u8-ref", ALWAYS},
    {"vector-length", ALWAYS},
    {"char->integer", ALWAYS},
    {"abs", ALWAYS},
    {"to int", ALWAYS},
    {"wrap-uint8", ALWAYS},
    {"wrap-uint16", ALWAYS},
    {"wrap-uint32", ALWAYS},
    {"arithmetic-shift", IF_FIRST},
    {"arithmetic-shift right", IF_FIRST},
    {"quotient constant", IF_FIRST},
    {"remainder", IF_FIRST},
    {"remainder constant", IF_FIRST},
    {"modulo", IF_LAST},
    {"bitwise-and", IF_ANY},
    {"max", IF_ANY},
    {"+", IF_ALL},
    {"*", IF_ALL},
    {"min", IF_ALL},
    {"bitwise-ior", IF_ALL},
    {"bitwise-xor", IF_ALL},
    {"if", IF_BRANCHES},
};

static bool follows_rule(enum sign_rule rule, struct c_expression *const *operands) {
  switch (rule) {
  case ALWAYS: return true;
  case IF_FIRST: return is_never_negative(operands[0]);
  case IF_LAST: return is_never_negative(operands[1]);
  case IF_ANY: return is_never_negative(operands[0]) || is_never_negative(operands[1]);
  case IF_ALL: return is_never_negative(operands[0]) && is_never_negative(operands[1]);
  case IF_BRANCHES: return follows_rule(IF_ALL, operands + 1);
  }
  return false;
}

bool is_never_negative(const struct c_expression *expression) {
  if (expression->type != C_INT) return false;
  const struct c_expression *literal = known_literal(expression);
  if (literal) return literal->integer >= 0;
  if (expression->kind == EXPRESSION_VARIABLE)
    return !expression->variable->may_be_negative && !expression->variable->is_pointer;
  if (expression->kind != EXPRESSION_OPERATION) return false;
  for (size_t i = 0; i < COUNT_OF(rules); i++)
    if (!strcmp(expression->operation->name, rules[i].name))
      return follows_rule(rules[i].rule, expression->operands);
  return false;
}

static void note_negative(struct sign_search *s, struct c_variable *variable) {
  if (!variable->may_be_negative) PUSH(s->t->arena, s->negative, variable);
  variable->may_be_negative = true;
}

static void add_reader(struct sign_search *s, const struct c_expression *part,
                       struct c_store store) {
  if (part->kind == EXPRESSION_VARIABLE) PUSH(s->t->arena, part->variable->readers, store);
  for (uint32_t i = 0; i < part->count && part->kind == EXPRESSION_OPERATION; i++)
    add_reader(s, part->operands[i], store);
}

static void note_store(struct sign_search *s, struct c_store store) {
  if (is_never_negative(store.expression))
    add_reader(s, store.expression, store);
  else
    note_negative(s, store.variable);
}

static void search_expression(struct sign_search *s, const struct c_expression *expression) {
  if (expression->kind == EXPRESSION_ADDRESS) note_negative(s, expression->variable);
  for (uint32_t i = 0; i < expression->count; i++) search_expression(s, expression->operands[i]);
  if (expression->kind != EXPRESSION_CALL) return;
  struct c_expression *const *argument = expression->operands;
  FOR_EACH (i, expression->function->parameters) {
    struct c_variable *parameter = expression->function->parameters.items[i].variable;
    if (parameter) note_store(s, (struct c_store){parameter, *argument++});
  }
}

static void search_block(struct sign_search *s, struct c_block block) {
  check_c_stack(s->t->rt);
  for (const struct c_statement *statement = block.first; statement; statement = statement->next) {
    if (statement->expression) search_expression(s, statement->expression);
    if (statement->expression && statement->variable)
      note_store(s, (struct c_store){statement->variable, statement->expression});
    search_block(s, statement->body);
    search_block(s, statement->otherwise);
  }
}

void find_signs(struct translator *t) {
  struct sign_search s = {.t = t};
  FOR_EACH (i, t->functions) {
    const struct c_function *function = t->functions.items[i];
    if (function->linkage == LINKAGE_EXPORTED)
      FOR_EACH (j, function->parameters) note_negative(&s, function->parameters.items[j].variable);
    search_block(&s, function->body);
  }
  while (s.negative.count) {
    const struct c_variable *variable = POP(s.negative);
    FOR_EACH (i, variable->readers) {
      struct c_store store = variable->readers.items[i];
      if (!is_never_negative(store.expression)) note_negative(&s, store.variable);
    }
  }
}
