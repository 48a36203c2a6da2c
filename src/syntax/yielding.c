/* How the names of the prelude give way to a program's own.
 *
 * A student may call `reduce` or `time` in a procedure, and define it further down. Each name
 * beyond those of R7RS and (ringtail textbook) therefore *yields*: it has its built-in meaning only
 * if the program gives it none.
 *
 * - In a file that is expanded whole, a later variable, macro or import counts in earlier forms.
 * - When forms come one at a time, what follows is not known. So a reference goes to the top
 *   level's own variable, which starts with the built-in value.
 * - A use of `time` or `amb` also reads as a call, so it can be left until it runs to tell which it
 *   is. Their operands become thunks, for lib/core/by-name.scm. */
#include "syntax/library.h"
#include "syntax/textbook.h"

/* Only what a top level inherits is imported with its clock at zero. */
bool entry_yields(instance *rt, const struct environment *environment, struct name name,
                  const struct entry *entry) {
  if (!is_textbook_environment(environment) || !entry->imported || entry->since) return false;
  const struct catalogue_export *export = catalogue_export(prelude_library(rt), name.symbol);
  return export && !is_in_family(&catalogue[export->home], "scheme") &&
         strcmp(catalogue[export->home].name, "(ringtail textbook)") != 0;
}

static bool may_be_defined_later(struct expander *x, struct resolution meaning) {
  if (!meaning.imported || meaning.environment != x->environment ||
      x->environment->kind != ENVIRONMENT_INTERACTION)
    return false;
  struct entry entry = environment_find(x->rt, x->environment, meaning.name, LATEST);
  return entry_yields(x->rt, x->environment, meaning.name, &entry);
}

/* The top level's own variable, which has the value of `built_in` until it is defined. */
static struct binding *stand_in(struct expander *x, struct name name, struct binding *built_in) {
  struct binding *own = environment_global(x->rt, x->environment, name);
  if (same(x->rt->slots[own->global->slot], UNBOUND)) usage_of(x, own)->import = built_in;
  return own;
}

struct binding *yielded_variable(struct expander *x, struct resolution meaning) {
  if (!may_be_defined_later(x, meaning)) return NULL;
  return is_variable(meaning.binding) ? stand_in(x, meaning.name, meaning.binding)
                                      : environment_global(x->rt, x->environment, meaning.name);
}

static struct node *make_thunk(struct expander *x, struct syntax *expression) {
  struct node *thunk = make_lambda(x, LAMBDA_WRAPPER, 1, syntax_error_span(expression));
  struct scope_mark scope = enter_scope(x);
  thunk->lambda.clauses[0].body = expand(x, expression);
  leave_scope(x, scope);
  return thunk;
}

static struct node *call_by_name(struct expander *x, struct syntax *form, const char *procedure) {
  struct span span = syntax_error_span(form);
  struct resolution meaning = resolve(x, form->items[0]);
  struct binding *built_in = core_variable(x->rt, procedure);
  bool is_open = may_be_defined_later(x, meaning);
  struct forms operands = forms_from(form, 1);
  struct node *call = make_core_call(x, is_open ? "%call-by-name" : procedure,
                                     operands.count + (is_open ? 2 : 0), NULL, span);
  struct node **argument = call->call.arguments;
  if (is_open) {
    *argument++ = make_reference(x, stand_in(x, meaning.name, built_in), span);
    *argument++ = make_reference(x, built_in, span);
  }
  FOR_EACH (i, operands) *argument++ = make_thunk(x, operands.items[i]);
  call->call.is_built_in = true;
  return call;
}

struct node *expand_time(struct expander *x, struct syntax *form) {
  bool is_open = may_be_defined_later(x, resolve(x, form->items[0]));
  expect_list(x->rt, form, form, is_open ? 1 : 2, is_open ? ANY_LENGTH : 2, "(time expression)");
  return call_by_name(x, form, "%time");
}

struct node *expand_amb(struct expander *x, struct syntax *form) {
  return call_by_name(x, expect_list(x->rt, form, form, 1, ANY_LENGTH, "(amb choice ...)"), "%amb");
}
