/* Writes a group as one C function.
 *
 * A function that only calls itself in tail position is a for loop. In any other cycle each member
 * is a block with a label, and a bounded cycle also has an array of frames. A cycle that is entered
 * at several members is told which, by a small function for each. */
#include "backend/freestanding/printer.h"

struct group_printer {
  struct c_printer *p;
  struct c_group *group;
  bool is_loop;              /* the whole body is a for loop */
  const struct c_loop *loop; /* the innermost around the statement, other than that */
  struct c_scope labels;
  /* The names that a cycle may need. */
  const char *entry, *stack, *depth, *resume, *leave;
};

static const char *local_name(struct c_printer *p, const char *hint) {
  return claim_c_name(p->t, &p->function_scope, hint);
}

static const char *label_name(struct group_printer *g, const char *hint) {
  return claim_c_name(g->p->t, &g->labels, hint);
}

static const char *declaration_text(struct c_printer *p, struct c_variable *variable) {
  name_variable(p, variable);
  bool is_const = is_array(variable->type) && !variable->is_written;
  return FORMAT(p, "%s%s %s%s", is_const ? "const " : "", c_type_spelling(variable->type),
                is_array(variable->type) || variable->is_pointer ? "*" : "", variable->name);
}

static const char *add_parameter(struct c_printer *p, const char *list,
                                 struct c_variable *variable) {
  list = list_text(p, list, declaration_text(p, variable));
  if (!is_array(variable->type)) return list;
  return list_text(p, list, FORMAT(p, "size_t %s", variable->length_name));
}

/* As the header has it, or else as the function is defined, which differs if it has a wrapper. */
static const char *either_signature(struct c_printer *p, const struct c_function *function,
                                    bool is_outer) {
  const char *list = "";
  FOR_EACH (i, function->parameters) {
    const struct c_parameter *parameter = &function->parameters.items[i];
    if (!parameter->variable) continue;
    name_variable(p, parameter->variable);
    list = is_outer && parameter->boundary
               ? list_text(
                     p, list,
                     FORMAT(p, "%s %s", parameter->boundary->spelling, parameter->variable->name))
               : add_parameter(p, list, parameter->variable);
  }
  const struct c_boundary *narrow = is_outer ? function->result_boundary : NULL;
  bool is_static = !is_outer && (function->linkage == LINKAGE_HELPER || function->wrapper_name);
  return FORMAT(p, "%s%s %s(%s)", is_static ? "static " : "",
                narrow ? narrow->spelling : c_type_spelling(function->result.type),
                is_outer && function->wrapper_name ? function->wrapper_name : function->name,
                *list ? list : "void");
}

static const char *signature_text(struct c_printer *p, const struct c_function *function) {
  return either_signature(p, function, false);
}

const char *prototype_text(struct c_printer *p, const struct c_function *function) {
  return either_signature(p, function, true);
}

void put_wrapper(struct c_printer *p, struct c_function *function) {
  struct translator *t = p->t;
  struct span span = function->lambda->span;
  struct c_expression *arguments[C_PARAMETER_LIMIT];
  FOR_EACH (i, function->parameters)
    arguments[i] = read_variable(t, function->parameters.items[i].variable, span);
  struct c_expression *call = new_expression(t, EXPRESSION_CALL, function->result.type, span);
  call->function = function;
  set_operands(t, call, arguments, function->parameters.count);
  put_text(p, "\n");
  put_line(p, "%s {", prototype_text(p, function));
  put_line(p, "  %s%s;", is_scalar(call->type) ? "return " : "",
           expression_text(p, narrow_for_c(t, call, function->result_boundary)));
  put_line(p, "}");
}

static const char *zero_text(const struct c_variable *variable) {
  if (is_array(variable->type) || variable->is_pointer) return "NULL";
  return variable->type == C_DOUBLE ? "0.0" : variable->type == C_BOOL ? "false" : "0";
}

static void put_unused(struct c_printer *p, const struct c_variable *variable) {
  if (!variable->is_used) put_line(p, "(void)%s;", variable->name);
  if (is_array(variable->type) && !variable->is_length_used)
    put_line(p, "(void)%s;", variable->length_name);
}

/* `initial` may be NULL. */
static void put_declaration(struct c_printer *p, struct c_variable *variable,
                            const struct c_expression *initial) {
  put_line(p, "%s = %s;", declaration_text(p, variable),
           initial ? expression_text(p, initial) : zero_text(variable));
  if (is_array(variable->type))
    put_line(p, "size_t %s = %s;", variable->length_name, initial ? length_text(p, initial) : "0");
  put_unused(p, variable);
}

static void put_evaluation(struct c_printer *p, const struct c_expression *expression) {
  const char *text = expression_text(p, expression);
  if (!is_storable(expression->type))
    put_line(p, "%s;", text);
  else
    put_line(p, expression->kind == EXPRESSION_CALL ? "(void)%s;" : "(void)(%s);", text);
}

static void put_assignment(struct c_printer *p, const struct c_variable *variable,
                           const struct c_expression *expression) {
  if (!is_storable(variable->type)) { /* it came to have two types, so nothing uses it */
    put_evaluation(p, expression);
    if (is_array(expression->type)) put_line(p, "(void)%s;", length_text(p, expression));
    return;
  }
  put_line(p, "%s%s = %s;", variable->is_pointer ? "*" : "", variable->name,
           expression_text(p, expression));
  if (is_array(variable->type))
    put_line(p, "%s = %s;", variable->length_name, length_text(p, expression));
}

/* `implied` is the kind of jump that need not be written at the block's end, since C goes there
 * anyway; or else NO_JUMP. */
#define NO_JUMP STATEMENT_DECLARE
static void put_block(struct group_printer *g, struct c_block block, enum c_statement_kind implied);

static void put_nested(struct group_printer *g, struct c_block block,
                       enum c_statement_kind implied) {
  g->p->indentation++;
  put_block(g, block, implied);
  g->p->indentation--;
}

static void put_if(struct group_printer *g, const struct c_statement *branch) {
  struct c_printer *p = g->p;
  put_line(p, "if (%s) {", expression_text(p, branch->expression));
  put_nested(g, branch->body, NO_JUMP);
  for (;;) {
    const struct c_statement *next = branch->otherwise.first;
    if (!next || next->next || next->kind != STATEMENT_IF) break;
    branch = next;
    put_line(p, "} else if (%s) {", expression_text(p, branch->expression));
    put_nested(g, branch->body, NO_JUMP);
  }
  if (branch->otherwise.first) {
    put_line(p, "} else {");
    put_nested(g, branch->otherwise, NO_JUMP);
  }
  put_line(p, "}");
}

static void put_label(struct c_printer *p, const char *label) { put_line(p, "%s:;", label); }

static bool is_jump(const struct c_statement *statement) {
  return statement->kind == STATEMENT_CONTINUE || statement->kind == STATEMENT_BREAK ||
         statement->kind == STATEMENT_RETURN || statement->kind == STATEMENT_GOTO;
}

/* Whether the block has that kind of jump for the loop, other than `except`. */
static bool has_jump(struct c_block block, enum c_statement_kind kind, const struct c_loop *loop,
                     const struct c_statement *except) {
  for (const struct c_statement *statement = block.first; statement; statement = statement->next)
    if ((statement->kind == kind && statement->loop == loop && statement != except) ||
        has_jump(statement->body, kind, loop, except) ||
        has_jump(statement->otherwise, kind, loop, except))
      return true;
  return false;
}

/* Writes a while loop if a first test chooses between `turn` and `end`, which comes only once. */
static bool put_while(struct group_printer *g, struct c_expression *test, struct c_block turn,
                      struct c_block end) {
  const struct c_loop *loop = g->loop;
  if (has_jump(turn, STATEMENT_BREAK, loop, NULL) ||
      has_jump(end, STATEMENT_CONTINUE, loop, NULL) ||
      has_jump(end, STATEMENT_BREAK, loop, end.last))
    return false;
  put_line(g->p, "while (%s) {", expression_text(g->p, test));
  put_nested(g, turn, STATEMENT_CONTINUE);
  put_line(g->p, "}");
  put_block(g, end, STATEMENT_BREAK);
  return true;
}

static void put_turns(struct group_printer *g, struct c_block body) {
  const struct c_statement *first = body.first;
  if (first->kind == STATEMENT_IF && !first->otherwise.first && first->body.first &&
      is_jump(first->body.last)) {
    struct c_block rest = {first->next, body.last};
    put_source_line(g->p, first->span);
    if (put_while(g, first->expression, first->body, rest) ||
        put_while(g, make_negation(g->p->t, first->expression), rest, first->body))
      return;
  }
  put_line(g->p, "for (;;) {");
  put_nested(g, body, STATEMENT_CONTINUE);
  put_line(g->p, "}");
}

static void put_loop(struct group_printer *g, const struct c_statement *statement) {
  struct c_printer *p = g->p;
  struct c_loop *loop = statement->loop;
  if (loop->is_left_from_inside) loop->done_label = label_name(g, FORMAT(p, "%s-done", loop->hint));
  if (loop->is_continued_from_inside) {
    loop->again_label = label_name(g, loop->hint);
    put_line(p, "%s:", loop->again_label);
  }
  const struct c_loop *outer = g->loop;
  g->loop = loop;
  put_turns(g, statement->body);
  g->loop = outer;
  if (loop->done_label) put_label(p, loop->done_label);
}

static void put_frame_copies(struct group_printer *g, c_variables saved, bool is_saving) {
  FOR_EACH (i, saved) {
    const char *names[] = {saved.items[i]->name, saved.items[i]->length_name};
    for (size_t j = 0; j < COUNT_OF(names) && names[j]; j++) {
      const char *field = FORMAT(g->p, "%s[%s].%s", g->stack, g->depth, names[j]);
      put_line(g->p, "%s = %s;", is_saving ? field : names[j], is_saving ? names[j] : field);
    }
  }
}

static void put_recursion(struct group_printer *g, const struct c_statement *recursion) {
  struct c_printer *p = g->p;
  const char *trap =
      FORMAT(p, "rt_trap(RINGTAIL_TRAP_DEPTH, %u);", line_number(p, recursion->span));
  require_support(p, trap);
  put_line(p, "if (%s == %lld) {", g->depth, (long long)g->group->max_depth);
  put_line(p, "  %s", trap);
  put_line(p, "}");
  put_frame_copies(g, recursion->saved, true);
  if (g->resume) put_line(p, "%s[%s].%s = %u;", g->stack, g->depth, g->resume, recursion->number);
  put_line(p, "%s++;", g->depth);
  put_block(g, recursion->body, NO_JUMP);
  put_label(p, recursion->label);
  put_frame_copies(g, recursion->saved, false);
}

static void put_jump(struct c_printer *p, bool is_near, const char *keyword, const char *label) {
  put_line(p, "%s;", is_near ? keyword : FORMAT(p, "goto %s", label));
}

static void put_statement(struct group_printer *g, const struct c_statement *statement) {
  struct c_printer *p = g->p;
  const struct c_expression *expression = statement->expression;
  const struct c_loop *loop = statement->loop;
  switch (statement->kind) {
  case STATEMENT_DECLARE: put_declaration(p, statement->variable, expression); break;
  case STATEMENT_ASSIGN: put_assignment(p, statement->variable, expression); break;
  case STATEMENT_EVALUATE: put_evaluation(p, expression); break;
  case STATEMENT_IF: put_if(g, statement); break;
  case STATEMENT_LOOP: put_loop(g, statement); break;
  case STATEMENT_CONTINUE: put_jump(p, loop == g->loop, "continue", loop->again_label); break;
  case STATEMENT_BREAK: put_jump(p, loop == g->loop, "break", loop->done_label); break;
  case STATEMENT_GOTO: put_jump(p, g->is_loop, "continue", statement->function->label); break;
  case STATEMENT_RETURN:
    if (g->leave)
      put_line(p, "goto %s;", g->leave);
    else if (expression)
      put_line(p, "return %s;", expression_text(p, expression));
    else
      put_line(p, "return;");
    break;
  case STATEMENT_RECUR: put_recursion(g, statement); break;
  case STATEMENT_STOP:
    put_evaluation(p, expression);
    if (expression->kind == EXPRESSION_CALL) put_line(p, "for (;;) {} /* not reached */");
    break;
  }
}

static bool is_implied(const struct group_printer *g, const struct c_statement *statement,
                       enum c_statement_kind implied) {
  return is_jump(statement) && statement->kind == implied && !statement->expression &&
         statement->loop == g->loop;
}

static bool only_assigns(const struct group_printer *g, const struct c_statement *first,
                         enum c_statement_kind implied) {
  const struct c_statement *end = first;
  while (end && end->kind == STATEMENT_ASSIGN) end = end->next;
  return end && end != first && is_implied(g, end, implied);
}

/* Writes the end of a block as if and else, if it only chooses what to assign. GCC would make two
 * nested loops of an early continue. */
static bool put_choice(struct group_printer *g, const struct c_statement *branch,
                       struct c_block block, enum c_statement_kind implied) {
  if (branch->kind != STATEMENT_IF || branch->otherwise.first ||
      !only_assigns(g, branch->body.first, implied) || !only_assigns(g, branch->next, implied))
    return false;
  put_line(g->p, "if (%s) {", expression_text(g->p, branch->expression));
  put_nested(g, branch->body, implied);
  put_line(g->p, "} else {");
  put_nested(g, (struct c_block){branch->next, block.last}, implied);
  put_line(g->p, "}");
  return true;
}

static void put_block(struct group_printer *g, struct c_block block,
                      enum c_statement_kind implied) {
  check_c_stack(g->p->t->rt);
  for (const struct c_statement *statement = block.first; statement; statement = statement->next) {
    if (is_implied(g, statement, implied)) continue;
    if (statement->kind != STATEMENT_RETURN || statement->expression)
      put_source_line(g->p, statement->span);
    if (put_choice(g, statement, block, implied)) return;
    put_statement(g, statement);
  }
}

/* Whether the block has a statement of that kind, or with `in_loop`, has one inside a loop. */
static bool contains(struct c_block block, enum c_statement_kind kind, bool in_loop) {
  for (const struct c_statement *statement = block.first; statement; statement = statement->next)
    if ((statement->kind == kind && !in_loop) ||
        contains(statement->body, kind, in_loop && statement->kind != STATEMENT_LOOP) ||
        contains(statement->otherwise, kind, in_loop))
      return true;
  return false;
}

static void put_stack(struct group_printer *g) {
  struct c_printer *p = g->p;
  const struct c_group *group = g->group;
  if (group->saved.count || g->resume) {
    put_line(p, "struct {");
    FOR_EACH (i, group->saved) {
      struct c_variable *variable = group->saved.items[i];
      put_line(p, "  %s;", declaration_text(p, variable));
      if (variable->length_name) put_line(p, "  size_t %s;", variable->length_name);
    }
    if (g->resume) put_line(p, "  unsigned %s;", g->resume);
    put_line(p, "} %s[%lld];", g->stack, (long long)group->max_depth);
  }
  put_line(p, "uint32_t %s = 0;", g->depth);
  for (enum c_type type = 0; type < C_TYPE_COUNT; type++)
    if (group->results[type]) put_declaration(p, group->results[type], NULL);
}

/* Goes to one of `count` labels, by a number from 0. */
static void put_dispatch(struct c_printer *p, const char *number, const char **labels,
                         size_t count) {
  put_line(p, "switch (%s) {", number);
  for (size_t i = 0; i + 1 < count; i++) put_line(p, "case %zu: goto %s;", i, labels[i]);
  put_line(p, "default: goto %s;", labels[count - 1]);
  put_line(p, "}");
}

static void put_leave(struct group_printer *g, enum c_type result) {
  struct c_printer *p = g->p;
  const struct c_group *group = g->group;
  put_text(p, "\n");
  put_line(p, "/* Returns to the newest frame, or else to the caller. */");
  bool returns = false;
  FOR_EACH (i, group->members)
    returns |= contains(group->members.items[i]->body, STATEMENT_RETURN, false);
  if (returns) put_line(p, "%s:", g->leave);
  put_line(p, "if (%s == 0) {", g->depth);
  if (is_scalar(result))
    put_line(p, "  return %s;", group->results[result]->name);
  else
    put_line(p, "  return;");
  put_line(p, "}");
  put_line(p, "%s--;", g->depth);
  const char **labels = NEW_ARRAY(p->t->arena, const char *, group->recursions.count);
  FOR_EACH (i, group->recursions) labels[i] = group->recursions.items[i]->label;
  if (g->resume)
    put_dispatch(p, FORMAT(p, "%s[%s].%s", g->stack, g->depth, g->resume), labels,
                 group->recursions.count);
  else
    put_line(p, "goto %s;", labels[0]);
}

static void put_members(struct group_printer *g, enum c_type result) {
  struct c_printer *p = g->p;
  const struct c_group *group = g->group;
  if (group->max_depth) put_stack(g);
  if (group->entry_count > 1) {
    const char **labels = NEW_ARRAY(p->t->arena, const char *, group->entry_count);
    for (size_t i = 0; i < group->entry_count; i++) labels[i] = group->members.items[i]->label;
    put_dispatch(p, g->entry, labels, group->entry_count);
  }
  FOR_EACH (i, group->members) {
    const struct c_function *member = group->members.items[i];
    put_text(p, "\n");
    put_source_line(p, member->lambda->span);
    put_line(p, "%s: {", member->label);
    put_nested(g, member->body, NO_JUMP);
    put_line(p, "}");
  }
  if (group->max_depth) put_leave(g, result);
}

static bool is_parameter_of(const struct c_function *function, const struct c_variable *variable) {
  FOR_EACH (i, function->parameters)
    if (function->parameters.items[i].variable == variable) return true;
  return false;
}

static bool is_entry_parameter(const struct c_group *group, const struct c_variable *variable) {
  for (size_t i = 0; i < group->entry_count; i++)
    if (is_parameter_of(group->members.items[i], variable)) return true;
  return false;
}

static void put_storage(struct group_printer *g, struct c_storage *storage) {
  struct c_printer *p = g->p;
  const char *name = local_name(p, FORMAT(p, "%s-items", storage->variable->hint));
  const char *copies = g->depth ? FORMAT(p, "[%lld]", (long long)g->group->max_depth + 1) : "";
  put_line(p, "%s %s%s[%zu];", c_type_spelling(storage->type), name, copies, storage->count);
  storage->text = g->depth ? FORMAT(p, "%s[%s]", name, g->depth) : name;
}

static void put_function(struct group_printer *g, const char *signature, enum c_type result) {
  struct c_printer *p = g->p;
  const struct c_group *group = g->group;
  put_line(p, "%s {", signature);
  p->indentation++;
  FOR_EACH (i, group->parameters) {
    struct c_variable *variable = group->parameters.items[i];
    if (is_entry_parameter(group, variable))
      put_unused(p, variable);
    else
      put_declaration(p, variable, NULL);
  }
  FOR_EACH (i, group->members)
    FOR_EACH (j, group->members.items[i]->storages)
      put_storage(g, group->members.items[i]->storages.items[j]);
  struct c_block body = group->members.items[0]->body;
  if (g->is_loop) {
    put_line(p, "for (;;) {");
    put_nested(g, body, STATEMENT_GOTO);
    put_line(p, "}");
  } else if (group->is_cycle) {
    put_members(g, result);
  } else {
    put_block(g, body, STATEMENT_RETURN);
  }
  p->indentation--;
  put_line(p, "}");
}

static void put_entry(struct group_printer *g, size_t index, const char *cycle) {
  struct c_printer *p = g->p;
  const struct c_function *entry = g->group->members.items[index];
  const char *arguments = FORMAT(p, "%zu", index);
  FOR_EACH (i, g->group->parameters) {
    const struct c_variable *variable = g->group->parameters.items[i];
    if (!is_entry_parameter(g->group, variable)) continue;
    bool is_given = is_parameter_of(entry, variable);
    arguments = list_text(p, arguments, is_given ? variable->name : zero_text(variable));
    if (variable->length_name)
      arguments = list_text(p, arguments, is_given ? variable->length_name : "0");
  }
  put_text(p, "\n");
  put_line(p, "%s {", signature_text(p, entry));
  put_line(p, "  %s%s(%s);", is_scalar(entry->result.type) ? "return " : "", cycle, arguments);
  put_line(p, "}");
}

/* The entries of a bounded cycle may differ in their results. Each type then gets its own copy. */
static void put_shared_cycle(struct group_printer *g) {
  struct c_printer *p = g->p;
  const struct c_group *group = g->group;
  const char *parameters = FORMAT(p, "unsigned %s", g->entry);
  FOR_EACH (i, group->parameters)
    if (is_entry_parameter(group, group->parameters.items[i]))
      parameters = add_parameter(p, parameters, group->parameters.items[i]);
  const char *cycles[C_TYPE_COUNT] = {0};
  for (size_t i = 0; i < group->entry_count; i++) {
    const struct c_function *entry = group->members.items[i];
    enum c_type type = entry->result.type;
    if (!cycles[type]) {
      cycles[type] = entry->cycle_name;
      put_text(p, "\n");
      put_function(
          g, FORMAT(p, "static %s %s(%s)", c_type_spelling(type), cycles[type], parameters), type);
    }
    put_entry(g, i, cycles[type]);
  }
}

void put_group(struct c_printer *p, struct c_group *group) {
  struct c_function *first = group->members.items[0];
  struct group_printer g = {.p = p, .group = group, .labels.names.arena = p->t->arena};
  enter_function_scope(p);
  FOR_EACH (i, group->parameters) name_variable(p, group->parameters.items[i]);
  FOR_EACH (i, group->members)
    group->members.items[i]->label = label_name(&g, group->members.items[i]->hint);
  g.is_loop = group->is_cycle && group->members.count == 1 && !group->max_depth &&
              !contains(first->body, STATEMENT_GOTO, true);
  if (group->max_depth) {
    g.stack = local_name(p, "stack");
    g.depth = local_name(p, "depth");
    g.leave = label_name(&g, "leave");
    if (group->recursions.count > 1) g.resume = local_name(p, "resume");
    FOR_EACH (i, group->recursions) {
      group->recursions.items[i]->number = i;
      group->recursions.items[i]->label = label_name(&g, FORMAT(p, "resume-%zu", i));
    }
  }
  p->quoted = (struct span){0};
  if (group->entry_count > 1) {
    g.entry = local_name(p, "entry");
    put_shared_cycle(&g);
    return;
  }
  put_text(p, "\n");
  put_source_line(p, first->lambda->span);
  put_function(&g, signature_text(p, first), first->result.type);
}
