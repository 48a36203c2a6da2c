/* Expands let and its relatives, and do. */
#include "runtime/symbol.h"
#include "syntax/expander.h"

/* The list of pairs that is item `index` of `form`, with a body after it. */
static struct syntax *expect_pairs(struct expander *x, struct syntax *form, size_t index,
                                   const char *expected) {
  expect_list(x->rt, form, form, index + 2, ANY_LENGTH, "a list of bindings and a body");
  struct syntax *pairs =
      expect_list(x->rt, form, form->items[index], 0, ANY_LENGTH, "a list of bindings");
  FOR_EACH (i, *pairs) expect_list(x->rt, form, pairs->items[i], 2, 2, expected);
  return pairs;
}

struct syntax *expect_bindings(struct expander *x, struct syntax *form, size_t index) {
  struct syntax *bindings = expect_pairs(x, form, index, "a binding (name expression)");
  FOR_EACH (i, *bindings) expect_identifier(x->rt, form, bindings->items[i]->items[0]);
  return bindings;
}

static struct node *expand_initial(struct expander *x, const struct syntax *binding) {
  return name_lambda(x, expand(x, binding->items[1]), binding->items[0]->datum);
}

/* (letrec ((loop (lambda (name ...) ...))) (loop initial ...)), without its variable, its
 * parameters and its body. */
static struct node *start_loop(struct expander *x, const struct syntax *form,
                               const struct syntax *bindings) {
  struct node *loop = make_let(x, NODE_LETREC, 1, form->span);
  loop->let.values[0] = make_lambda(x, LAMBDA_LOOP, 1, form->span);
  loop->let.body = make_call(x, NULL, bindings->count, form->span);
  FOR_EACH (i, *bindings) loop->let.body->call.arguments[i] = expand_initial(x, bindings->items[i]);
  return loop;
}

/* Binds the parameters in a new scope, and gives the clause that lacks only its body. */
static struct clause *enter_loop(struct expander *x, struct node *loop, struct variable *variable,
                                 const struct syntax *bindings) {
  loop->let.variables[0] = variable;
  loop->let.body->call.callee = make_local_reference(x, variable, variable->span);
  struct clause *clause = name_lambda(x, loop->let.values[0], variable->name)->lambda.clauses;
  clause->required = bindings->count;
  clause->parameters = NEW_ARRAY(&x->unit->arena, struct variable *, bindings->count);
  enter_scope(x);
  FOR_EACH (i, *bindings) clause->parameters[i] = bind_variable(x, bindings->items[i]->items[0]);
  return clause;
}

static struct node *expand_named_let(struct expander *x, struct syntax *form) {
  const struct syntax *bindings = expect_bindings(x, form, 2);
  struct node *loop = start_loop(x, form, bindings);
  struct scope_mark scope = enter_scope(x);
  struct clause *clause = enter_loop(x, loop, bind_variable(x, form->items[1]), bindings);
  clause->body = expand_body(x, form, 3);
  leave_scope(x, scope);
  return loop;
}

static struct node *expand_asserted_let(struct expander *x, struct syntax *form, const char *use) {
  expect_list(x->rt, form, form, 4, ANY_LENGTH, use);
  expect_identifier(x->rt, form, form->items[1]);
  struct node *loop = expand_named_let(x, form);
  loop->let.values[0]->lambda.is_tailrec = x->has_assertions = true;
  return loop;
}

struct node *expand_let_tailrec(struct expander *x, struct syntax *form) {
  return expand_asserted_let(x, form, "(let-tailrec name (binding ...) body ...)");
}

struct node *expand_let_tailrec_cons(struct expander *x, struct syntax *form) {
  struct node *loop =
      expand_asserted_let(x, form, "(let-tailrec/cons name (binding ...) body ...)");
  loop->let.values[0]->lambda.is_modulo_cons = true;
  return loop;
}

struct node *expand_do(struct expander *x, struct syntax *form) {
  instance *rt = x->rt;
  expect_list(rt, form, form, 3, ANY_LENGTH, "(do (binding ...) (test result ...) command ...)");
  const struct syntax *bindings =
      expect_list(rt, form, form->items[1], 0, ANY_LENGTH, "a list of bindings");
  FOR_EACH (i, *bindings) {
    expect_list(rt, form, bindings->items[i], 2, 3, "a binding (name initial step)");
    expect_identifier(rt, form, bindings->items[i]->items[0]);
  }
  const struct syntax *end =
      expect_list(rt, form, form->items[2], 1, ANY_LENGTH, "(test result ...)");

  struct node *loop = start_loop(x, form, bindings);
  struct scope_mark scope = enter_scope(x);
  struct variable *variable = make_variable(x, symbol_pinned(rt, "do"), form->span);
  struct clause *clause = enter_loop(x, loop, variable, bindings);
  struct node *branch = make_if(x, expand(x, end->items[0]), NULL, NULL, end->span);
  branch->branch.then = expand_sequence(x, forms_from(end, 1), end->span);

  struct forms commands = forms_from(form, 3);
  struct node *turn = make_sequence(x, commands.count + 1, form->span);
  FOR_EACH (i, commands) turn->sequence.items[i] = expand(x, commands.items[i]);
  struct node *again =
      make_call(x, make_local_reference(x, variable, form->span), bindings->count, form->span);
  FOR_EACH (i, *bindings) {
    const struct syntax *binding = bindings->items[i];
    again->call.arguments[i] = expand(x, binding->items[binding->count == 3 ? 2 : 0]);
  }
  LAST(turn->sequence) = again;
  branch->branch.otherwise = commands.count ? turn : again;
  clause->body = branch;
  leave_scope(x, scope);
  return loop;
}

struct node *expand_let(struct expander *x, struct syntax *form) {
  if (form->count > 1 && is_identifier(form->items[1])) return expand_named_let(x, form);
  const struct syntax *bindings = expect_bindings(x, form, 1);
  if (!bindings->count) return expand_body(x, form, 2);
  struct node *let = make_let(x, NODE_LET, bindings->count, form->span);
  FOR_EACH (i, *bindings) let->let.values[i] = expand_initial(x, bindings->items[i]);
  struct scope_mark scope = enter_scope(x);
  FOR_EACH (i, *bindings) let->let.variables[i] = bind_variable(x, bindings->items[i]->items[0]);
  let->let.body = expand_body(x, form, 2);
  leave_scope(x, scope);
  return let;
}

struct node *expand_let_star(struct expander *x, struct syntax *form) {
  const struct syntax *bindings = expect_bindings(x, form, 1);
  struct node *result, **hole = &result;
  struct scope_mark scope = enter_scope(x);
  FOR_EACH (i, *bindings) {
    struct node *let = *hole = make_let(x, NODE_LET, 1, form->span);
    let->let.values[0] = expand_initial(x, bindings->items[i]);
    enter_scope(x);
    let->let.variables[0] = bind_variable(x, bindings->items[i]->items[0]);
    hole = &let->let.body;
  }
  *hole = expand_body(x, form, 2);
  leave_scope(x, scope);
  return result;
}

struct node *expand_letrec_star(struct expander *x, struct syntax *form) {
  const struct syntax *bindings = expect_bindings(x, form, 1);
  if (!bindings->count) return expand_body(x, form, 2);
  struct node *let = make_let(x, NODE_LETREC, bindings->count, form->span);
  struct scope_mark scope = enter_scope(x);
  FOR_EACH (i, *bindings) let->let.variables[i] = bind_variable(x, bindings->items[i]->items[0]);
  FOR_EACH (i, *bindings) let->let.values[i] = expand_initial(x, bindings->items[i]);
  let->let.body = expand_body(x, form, 2);
  leave_scope(x, scope);
  return let;
}

struct node *expand_letrec(struct expander *x, struct syntax *form) {
  struct node *let = expand_letrec_star(x, form);
  if (form->items[1]->count) let->let.may_reenter = true;
  return let;
}

static struct node *expand_receives(struct expander *x, struct syntax *form, bool sequential) {
  const struct syntax *bindings = expect_pairs(x, form, 1, "a binding ((name ...) expression)");
  struct node **producers = NEW_ARRAY(x->arena, struct node *, bindings->count);
  if (!sequential)
    FOR_EACH (i, *bindings) producers[i] = expand(x, bindings->items[i]->items[1]);
  struct node *result, **hole = &result;
  struct scope_mark scope = enter_scope(x);
  FOR_EACH (i, *bindings) {
    const struct syntax *binding = bindings->items[i];
    if (sequential) {
      producers[i] = expand(x, binding->items[1]);
      enter_scope(x);
    }
    struct node *receive = *hole = make_node(x, NODE_RECEIVE, binding->span);
    receive->receive.producer = producers[i];
    receive->receive.clause = bind_formals(x, form, binding->items[0]);
    hole = &receive->receive.clause.body;
  }
  *hole = expand_body(x, form, 2);
  leave_scope(x, scope);
  return result;
}

struct node *expand_let_values(struct expander *x, struct syntax *form) {
  return expand_receives(x, form, false);
}

struct node *expand_let_star_values(struct expander *x, struct syntax *form) {
  return expand_receives(x, form, true);
}
