/* Expands curried, of SRFI 232, into a case-lambda that refers to itself as `self`.
 *
 *   (curried (a b) body)  =>  (case-lambda
 *                               ((a b) body)
 *                               (() self)
 *                               ((a) partial)
 *                               ((a b c) ((self a b) c))
 *                               ((a b . more) (apply (self a b) more)))
 *
 * `partial` is a case-lambda too, whose clauses call (self a argument ...). So a procedure that has
 * some of its arguments is one closure, in however many steps it got them. */
#include "runtime/symbol.h"
#include "syntax/expander.h"

/* Up to these, a count has a clause of its own, and needs no list. */
enum { SURPLUS_CLAUSES = 2, PARTIAL_CLAUSES = 4 };

struct currying {
  struct expander *x;
  struct span span;
  struct variable *self;
  uint32_t required;
};

static struct variable *new_variable(const struct currying *c, const char *name) {
  return make_variable(c->x, symbol_pinned(c->x->rt, name), c->span);
}

static struct clause *add_clause(const struct currying *c, struct node *lambda, uint32_t required,
                                 bool has_rest) {
  struct clause *clause = &lambda->lambda.clauses[lambda->lambda.clause_count++];
  *clause = (struct clause){NEW_ARRAY(&c->x->unit->arena, struct variable *, required + has_rest),
                            required, has_rest, NULL};
  for (uint32_t i = 0; i < required + has_rest; i++)
    clause->parameters[i] = new_variable(c, "argument");
  return clause;
}

/* A call with room for `room` arguments, and none yet. */
static struct node *start_call(const struct currying *c, struct node *callee, bool applies,
                               size_t room) {
  struct node *call = applies ? make_core_call(c->x, "apply", 1 + room, NULL, c->span)
                              : make_call(c->x, callee, room, c->span);
  if (applies) call->call.arguments[0] = callee;
  call->call.count = applies;
  return call;
}

static struct node *pass(const struct currying *c, struct node *call,
                         struct variable *const *variables, size_t count) {
  for (size_t i = 0; i < count; i++)
    call->call.arguments[call->call.count++] = make_local_reference(c->x, variables[i], c->span);
  return call;
}

static struct node *start_self_call(const struct currying *c, bool applies, size_t room) {
  return start_call(c, make_local_reference(c->x, c->self, c->span), applies, room);
}

static void add_forwarding(const struct currying *c, struct node *partial,
                           const struct clause *given, uint32_t required, bool has_rest) {
  struct clause *clause = add_clause(c, partial, required, has_rest);
  clause->body = start_self_call(c, has_rest, given->required + required + has_rest);
  pass(c, clause->body, given->parameters, given->required);
  pass(c, clause->body, clause->parameters, required + has_rest);
}

static struct node *make_partial(const struct currying *c, const struct clause *given) {
  uint32_t missing = c->required - given->required;
  struct node *partial = make_lambda(c->x, LAMBDA_PARTIAL, PARTIAL_CLAUSES + 2, c->span);
  partial->lambda.clause_count = 0;
  partial->lambda.self = new_variable(c, "self");
  add_forwarding(c, partial, given, missing, false);
  for (uint32_t count = 1; count < missing && count <= PARTIAL_CLAUSES; count++)
    add_forwarding(c, partial, given, count, false);
  add_forwarding(c, partial, given, 0, true);
  return partial;
}

static void add_over_application(const struct currying *c, struct node *lambda, uint32_t surplus,
                                 bool has_rest) {
  struct clause *clause = add_clause(c, lambda, c->required + surplus, has_rest);
  struct node *result =
      pass(c, start_self_call(c, false, c->required), clause->parameters, c->required);
  clause->body = pass(c, start_call(c, result, has_rest, surplus + has_rest),
                      clause->parameters + c->required, surplus + has_rest);
}

struct node *expand_curried_procedure(struct expander *x, struct syntax *form,
                                      struct syntax *formals) {
  if (is_proper_list(formals) && !formals->count) return expand_body(x, form, 2);
  struct node *lambda = expand_procedure(x, form, formals);
  struct clause whole = lambda->lambda.clauses[0];
  if (!whole.required) return lambda;

  struct currying c = {x, form->span, NULL, whole.required};
  lambda->lambda.self = c.self = new_variable(&c, "self");
  lambda->lambda.clauses =
      NEW_ARRAY(&x->unit->arena, struct clause, whole.required + SURPLUS_CLAUSES + 2);
  lambda->lambda.clauses[0] = whole;
  for (uint32_t count = 0; count < whole.required; count++) {
    check_limits(x, form);
    struct clause *clause = add_clause(&c, lambda, count, false);
    clause->body = count ? make_partial(&c, clause) : make_local_reference(x, c.self, c.span);
  }
  if (!whole.has_rest) {
    for (uint32_t surplus = 1; surplus <= SURPLUS_CLAUSES; surplus++)
      add_over_application(&c, lambda, surplus, false);
    add_over_application(&c, lambda, 0, true);
  }
  library_table(x->rt)->has_curried = true;
  return lambda;
}

struct node *expand_curried(struct expander *x, struct syntax *form) {
  expect_list(x->rt, form, form, 3, ANY_LENGTH, "(curried parameters body ...)");
  return expand_curried_procedure(x, form, form->items[1]);
}

bool curried_seen(instance *rt) { return library_table(rt)->has_curried; }
