/* Finds which variables and constants the final code uses, so that the C draws no warning, and
 * which variables each recursive call must keep in its frame.
 *
 * A variable is kept if it is declared before the call and used further down, where a use inside a
 * loop counts as one at the loop's end. A parameter that nothing ever stores to needs no keeping.
 */
#include "backend/freestanding/translator.h"

struct needs_walk {
  struct translator *t;
  struct c_group *group;
  uint32_t time;
  c_variables variables; /* of the member */
};

static void use_expression(struct needs_walk *w, const struct c_expression *expression) {
  if (expression->kind == EXPRESSION_CONSTANT) expression->constant->is_used = true;
  if (expression->kind == EXPRESSION_VARIABLE || expression->kind == EXPRESSION_ADDRESS) {
    expression->variable->is_used = expression->variable->is_length_used = true;
    expression->variable->last_used_at = w->time;
    if (expression->kind == EXPRESSION_ADDRESS && !expression->variable->is_pointer)
      expression->variable->is_stored = true;
  }
  if (expression->kind == EXPRESSION_OPERATION && strstr(expression->operation->name, "-length")) {
    const struct c_expression *array = expression->operands[0];
    if (array->kind != EXPRESSION_VARIABLE) return;
    array->variable->is_length_used = true;
    array->variable->last_used_at = w->time;
    return;
  }
  for (uint32_t i = 0; i < expression->count; i++) use_expression(w, expression->operands[i]);
}

static void use_block(struct needs_walk *w, struct c_block block);

static void use_loop(struct needs_walk *w, const struct c_statement *loop) {
  uint32_t start = w->time;
  size_t outer_count = w->variables.count;
  use_block(w, loop->body);
  w->time++;
  for (size_t i = 0; i < outer_count && w->group->max_depth; i++)
    if (w->variables.items[i]->last_used_at > start) w->variables.items[i]->last_used_at = w->time;
}

static void use_block(struct needs_walk *w, struct c_block block) {
  check_c_stack(w->t->rt);
  for (struct c_statement *statement = block.first; statement; statement = statement->next) {
    w->time++;
    if (statement->expression) use_expression(w, statement->expression);
    FOR_EACH (i, statement->unmoved) statement->unmoved.items[i]->last_used_at = w->time;
    struct c_variable *variable = statement->variable;
    if (variable) *(variable->is_pointer ? &variable->is_used : &variable->is_stored) = true;
    if (variable && statement->kind == STATEMENT_DECLARE) {
      variable->declared_at = w->time;
      PUSH(w->t->arena, w->variables, variable);
    }
    if (statement->kind == STATEMENT_LOOP) {
      use_loop(w, statement);
      continue;
    }
    use_block(w, statement->body);
    use_block(w, statement->otherwise);
    if (statement->kind == STATEMENT_RECUR) {
      statement->time = w->time;
      PUSH(w->t->arena, w->group->recursions, statement);
    }
  }
}

static void use_member(struct needs_walk *w, const struct c_function *member) {
  struct c_group *group = w->group;
  size_t first_recursion = group->recursions.count;
  w->variables.count = 0;
  FOR_EACH (i, member->parameters)
    if (member->parameters.items[i].variable)
      PUSH(w->t->arena, w->variables, member->parameters.items[i].variable);
  use_block(w, member->body);
  for (size_t i = first_recursion; i < group->recursions.count; i++) {
    struct c_statement *recursion = group->recursions.items[i];
    FOR_EACH (j, w->variables) {
      struct c_variable *variable = w->variables.items[j];
      if (variable->declared_at < recursion->time && variable->last_used_at > recursion->time)
        PUSH(w->t->arena, recursion->saved, variable);
    }
  }
}

void find_c_needs(struct translator *t, struct c_group *group) {
  struct needs_walk w = {.t = t, .group = group};
  FOR_EACH (i, group->members) use_member(&w, group->members.items[i]);
  FOR_EACH (i, group->recursions) {
    c_variables *saved = &group->recursions.items[i]->saved;
    size_t kept = 0;
    FOR_EACH (j, *saved) {
      struct c_variable *variable = saved->items[j];
      if (!variable->is_stored) continue;
      saved->items[kept++] = variable;
      if (!variable->is_saved) PUSH(t->arena, group->saved, variable);
      variable->is_saved = true;
    }
    saved->count = kept;
  }
}
