/* Expands if, when, unless, and, or, cond and case.
 *
 * Each chain of tests is built in a loop, through `hole`: the place where the code for "nothing so
 * far has decided" belongs. */
#include "syntax/expander.h"

struct node *expand_if(struct expander *x, struct syntax *form) {
  expect_list(x->rt, form, form, 3, 4, "(if test consequent) or (if test consequent alternate)");
  struct node *node = make_if(x, expand(x, form->items[1]), NULL, NULL, form->span);
  node->branch.then = expand(x, form->items[2]);
  node->branch.otherwise = expand_sequence(x, forms_from(form, 3), form->span);
  return node;
}

struct node *expand_when(struct expander *x, struct syntax *form) {
  expect_list(x->rt, form, form, 3, ANY_LENGTH, "a test and at least one expression");
  struct node *test = expand(x, form->items[1]);
  struct node *body = expand_sequence(x, forms_from(form, 2), form->span);
  return make_if(x, test, body, make_constant(x, UNSPECIFIED, form->span), form->span);
}

struct node *expand_unless(struct expander *x, struct syntax *form) {
  struct node *when = expand_when(x, form);
  return make_if(x, when->branch.test, when->branch.otherwise, when->branch.then, form->span);
}

struct node *expand_and(struct expander *x, struct syntax *form) {
  expect_list(x->rt, form, form, 1, ANY_LENGTH, "(and test ...)");
  if (form->count == 1) return make_constant(x, TRUE_VALUE, form->span);
  struct node *result, **hole = &result;
  for (size_t i = 1; i + 1 < form->count; i++) {
    struct node *test = expand(x, form->items[i]);
    *hole = make_if(x, test, NULL, make_constant(x, FALSE_VALUE, form->span), form->span);
    hole = &(*hole)->branch.then;
  }
  *hole = expand(x, LAST(*form));
  return result;
}

static struct node *temporary_of(struct expander *x, const struct node *let) {
  return make_local_reference(x, let->let.variables[0], let->let.values[0]->span);
}

/* (let ((value test)) (if value value ...)). Gives the NODE_IF. */
static struct node *keep_test(struct expander *x, struct node **hole, struct syntax *test,
                              struct span span) {
  struct node *let = make_temporary(x, expand(x, test), span);
  let->let.body = make_if(x, temporary_of(x, let), temporary_of(x, let), NULL, span);
  *hole = let;
  return let->let.body;
}

struct node *expand_or(struct expander *x, struct syntax *form) {
  expect_list(x->rt, form, form, 1, ANY_LENGTH, "(or test ...)");
  if (form->count == 1) return make_constant(x, FALSE_VALUE, form->span);
  struct node *result, **hole = &result;
  for (size_t i = 1; i + 1 < form->count; i++)
    hole = &keep_test(x, hole, form->items[i], form->span)->branch.otherwise;
  *hole = expand(x, LAST(*form));
  return result;
}

static bool is_else_clause(struct expander *x, const struct syntax *form, size_t index) {
  struct syntax *clause = form->items[index];
  if (!is_keyword(x, clause->items[0], KEYWORD_ELSE)) return false;
  if (index + 1 < form->count)
    syntax_expected(x->rt, form, form->items[index + 1], "nothing after the else clause");
  expect_list(x->rt, form, clause, 2, ANY_LENGTH, "an expression after else");
  return true;
}

static bool is_arrow_clause(struct expander *x, const struct syntax *form, struct syntax *clause) {
  if (clause->count < 2 || !is_keyword(x, clause->items[1], KEYWORD_ARROW)) return false;
  expect_list(x->rt, form, clause, 3, 3, "one expression after =>");
  return true;
}

static struct node *call_receiver(struct expander *x, const struct syntax *clause,
                                  struct node *argument) {
  struct node *call = make_call(x, expand(x, clause->items[2]), 1, clause->items[2]->span);
  call->call.arguments[0] = argument;
  return call;
}

struct node *expand_cond(struct expander *x, struct syntax *form) {
  expect_list(x->rt, form, form, 2, ANY_LENGTH, "at least one clause");
  struct node *result, **hole = &result;
  for (size_t i = 1; i < form->count; i++) {
    struct syntax *clause =
        expect_list(x->rt, form, form->items[i], 1, ANY_LENGTH, "a clause (test expression ...)");
    if (is_else_clause(x, form, i)) {
      *hole = expand_sequence(x, forms_from(clause, 1), clause->span);
      return result;
    }
    struct span span = i == 1 ? form->span : clause->span;
    struct node *branch;
    if (clause->count == 1) {
      branch = keep_test(x, hole, clause->items[0], span);
    } else if (is_arrow_clause(x, form, clause)) {
      branch = keep_test(x, hole, clause->items[0], span);
      branch->branch.then = call_receiver(x, clause, branch->branch.then);
    } else {
      branch = *hole = make_if(x, expand(x, clause->items[0]), NULL, NULL, span);
      branch->branch.then = expand_sequence(x, forms_from(clause, 1), clause->span);
    }
    hole = &branch->branch.otherwise;
  }
  *hole = make_constant(x, UNSPECIFIED, form->span);
  return result;
}

/* (if (eqv? key a) #t (eqv? key b)), and so on. */
static struct node *test_data(struct expander *x, const struct node *key,
                              const struct syntax *data) {
  if (!data->count) return make_constant(x, FALSE_VALUE, data->span);
  struct node *result = NULL;
  for (size_t i = data->count; i-- > 0;) {
    struct span span = data->items[i]->span;
    struct node *arguments[] = {temporary_of(x, key),
                                make_constant(x, syntax_strip(x->rt, data->items[i]), span)};
    struct node *test = make_core_call(x, "eqv?", 2, arguments, span);
    result = result ? make_if(x, test, make_constant(x, TRUE_VALUE, span), result, span) : test;
  }
  return result;
}

static struct node *expand_case_result(struct expander *x, const struct syntax *form,
                                       struct syntax *clause, const struct node *key) {
  if (is_arrow_clause(x, form, clause)) return call_receiver(x, clause, temporary_of(x, key));
  return expand_sequence(x, forms_from(clause, 1), clause->span);
}

struct node *expand_case(struct expander *x, struct syntax *form) {
  expect_list(x->rt, form, form, 3, ANY_LENGTH, "a key and at least one clause");
  struct node *key = make_temporary(x, expand(x, form->items[1]), form->span);
  struct node **hole = &key->let.body;
  for (size_t i = 2; i < form->count; i++) {
    struct syntax *clause = expect_list(x->rt, form, form->items[i], 2, ANY_LENGTH,
                                        "a clause ((datum ...) expression ...)");
    if (is_else_clause(x, form, i)) {
      *hole = expand_case_result(x, form, clause, key);
      return key;
    }
    struct syntax *data =
        expect_list(x->rt, form, clause->items[0], 0, ANY_LENGTH, "a list of data");
    struct node *test = test_data(x, key, data);
    *hole = make_if(x, test, expand_case_result(x, form, clause, key), NULL, clause->span);
    hole = &(*hole)->branch.otherwise;
  }
  *hole = make_constant(x, UNSPECIFIED, form->span);
  return key;
}
