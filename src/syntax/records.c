/* Expands define-record-type into the definitions of a type and of procedures around the record
 * primitives. They refer to the type through a hidden variable, so its name is free for other
 * uses.
 *
 * Beyond R7RS, the constructor may be a bare name, which takes every field; it or the predicate may
 * be #f, for none; and a field needs no accessor. */
#include "runtime/object.h"
#include "runtime/symbol.h"
#include "syntax/expander.h"

enum { TYPE_ITEM = 1, CONSTRUCTOR_ITEM, PREDICATE_ITEM, FIRST_FIELD_ITEM };

struct record_definition {
  struct expander *x;
  struct syntax *form;
  struct items *items;
  struct forms fields;    /* their names */
  struct map field_index; /* from a key to one more than its index */
  struct binding *type;
};

static bool is_false(const struct syntax *s) { return same(s->datum, FALSE_VALUE); }

static struct syntax *first_name(struct syntax *s) { return is_identifier(s) ? s : s->items[0]; }

struct forms record_type_names(struct expander *x, struct syntax *form) {
  instance *rt = x->rt;
  expect_list(rt, form, form, FIRST_FIELD_ITEM, ANY_LENGTH,
              "(define-record-type name (constructor field ...) predicate field ...)");
  struct forms names = {0};
  PUSH(x->arena, names, expect_identifier(rt, form, form->items[TYPE_ITEM]));
  struct syntax *constructor = form->items[CONSTRUCTOR_ITEM];
  if (!is_false(constructor)) {
    if (!is_identifier(constructor)) {
      expect_list(rt, form, constructor, 1, ANY_LENGTH, "(constructor field ...)");
      FOR_EACH (i, *constructor) expect_identifier(rt, form, constructor->items[i]);
    }
    PUSH(x->arena, names, first_name(constructor));
  }
  if (!is_false(form->items[PREDICATE_ITEM]))
    PUSH(x->arena, names, expect_identifier(rt, form, form->items[PREDICATE_ITEM]));
  for (size_t i = FIRST_FIELD_ITEM; i < form->count; i++) {
    struct syntax *field = form->items[i];
    if (is_identifier(field)) continue;
    expect_list(rt, form, field, 1, 3, "(field accessor) or (field accessor modifier)");
    FOR_EACH (j, *field) {
      expect_identifier(rt, form, field->items[j]);
      if (j) PUSH(x->arena, names, field->items[j]);
    }
  }
  return names;
}

/* Defines `name` as a procedure, and gives its clause, which has no parameters or body yet. */
static struct clause *define_procedure(const struct record_definition *r, struct syntax *name,
                                       size_t count) {
  struct expander *x = r->x;
  struct node *lambda =
      name_lambda(x, make_lambda(x, LAMBDA_GENERATED, 1, name->span), name->datum);
  add_generated(x, r->items, r->form, declare_variable(x, name, false), lambda);
  struct clause *clause = lambda->lambda.clauses;
  clause->parameters = NEW_ARRAY(&x->unit->arena, struct variable *, count);
  return clause;
}

/* Gives a reference to the new parameter. */
static struct node *add_parameter(struct expander *x, struct clause *clause, value name,
                                  struct span span) {
  struct variable *parameter = make_variable(x, name, span);
  clause->parameters[clause->required++] = parameter;
  return make_local_reference(x, parameter, span);
}

static void define_constructor(const struct record_definition *r, struct syntax *constructor) {
  struct expander *x = r->x;
  struct span span = constructor->span;
  struct forms given = is_identifier(constructor) ? r->fields : forms_from(constructor, 1);
  struct clause *clause = define_procedure(r, first_name(constructor), given.count);
  clause->body = make_core_call(x, "%record", r->fields.count + 1, NULL, span);
  struct node **arguments = clause->body->call.arguments;
  arguments[0] = make_reference(x, r->type, span);
  FOR_EACH (i, given) {
    struct syntax *name = given.items[i];
    const struct map_entry *field = map_find(&r->field_index, key_of(name));
    if (!field) syntax_expected(x->rt, r->form, name, "the name of a field");
    if (arguments[field->word]) syntax_expected(x->rt, r->form, name, "each field only once");
    arguments[field->word] = add_parameter(x, clause, name->datum, name->span);
  }
  FOR_EACH (i, clause->body->call)
    if (!arguments[i]) arguments[i] = make_constant(x, UNSPECIFIED, span);
}

static void define_predicate(const struct record_definition *r, struct syntax *name) {
  struct expander *x = r->x;
  struct clause *clause = define_procedure(r, name, 1);
  struct node *arguments[] = {add_parameter(x, clause, symbol_pinned(x->rt, "object"), name->span),
                              make_reference(x, r->type, name->span)};
  clause->body = make_core_call(x, "%record?", 2, arguments, name->span);
}

static void define_field_procedure(const struct record_definition *r, struct syntax *name,
                                   size_t index, bool modifies) {
  struct expander *x = r->x;
  struct span span = name->span;
  struct clause *clause = define_procedure(r, name, 1 + modifies);
  clause->body =
      make_core_call(x, modifies ? "%record-set!" : "%record-ref", 4 + modifies, NULL, span);
  struct node **argument = clause->body->call.arguments;
  *argument++ = add_parameter(x, clause, symbol_pinned(x->rt, "record"), span);
  *argument++ = make_reference(x, r->type, span);
  *argument++ = make_constant(x, make_fixnum((int64_t)index), span);
  if (modifies) *argument++ = add_parameter(x, clause, r->fields.items[index]->datum, span);
  *argument = make_constant(x, name->datum, span);
}

static void define_type(struct record_definition *r, struct forms names) {
  struct expander *x = r->x;
  struct syntax *name = names.items[0];
  value field_names = NULL_VALUE;
  for (size_t i = r->fields.count; i-- > 0;)
    field_names = cons(x->rt, r->fields.items[i]->datum, field_names);
  struct node *arguments[] = {make_constant(x, name->datum, name->span),
                              make_constant(x, field_names, name->span)};
  r->type = declare_hidden(x, name->datum, name->span);
  add_generated(x, r->items, r->form, r->type,
                make_core_call(x, "%make-record-type", 2, arguments, r->form->span));
  for (size_t i = 1; i < names.count; i++)
    if (key_of(names.items[i]) == key_of(name)) return;
  add_generated(x, r->items, r->form, declare_variable(x, name, true),
                make_reference(x, r->type, name->span));
}

void scan_record_type(struct expander *x, struct syntax *form, struct items *items) {
  struct record_definition r = {
      .x = x, .form = form, .items = items, .field_index.arena = x->arena};
  struct forms names = record_type_names(x, form);
  struct forms specifications = forms_from(form, FIRST_FIELD_ITEM);
  FOR_EACH (i, specifications) {
    struct syntax *name = first_name(specifications.items[i]);
    struct map_entry *entry = map_enter(&r.field_index, key_of(name));
    if (entry->word) syntax_expected(x->rt, form, name, "each field only once");
    entry->word = i + 1;
    PUSH(x->arena, r.fields, name);
  }
  define_type(&r, names);
  if (!is_false(form->items[CONSTRUCTOR_ITEM]))
    define_constructor(&r, form->items[CONSTRUCTOR_ITEM]);
  if (!is_false(form->items[PREDICATE_ITEM])) define_predicate(&r, form->items[PREDICATE_ITEM]);
  FOR_EACH (i, specifications) {
    const struct syntax *field = specifications.items[i];
    for (size_t j = 1; j < field->count; j++)
      define_field_procedure(&r, field->items[j], i, j == 2);
  }
}
