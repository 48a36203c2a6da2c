/* The front end as the rest of Ringtail sees it: text or data in, core trees out.
 *
 * Expansion runs no Scheme code. It appends top-level forms to the instance's queue, in the order
 * in which they must run: a library's body, or the definition of a built-in variable, comes before
 * whatever needed it. An expansion that raises adds none of its own forms and leaves no half-made
 * library behind; the libraries that it completed stay, with their forms still queued. */
#ifndef RINGTAIL_SYNTAX_TOPLEVEL_H
#define RINGTAIL_SYNTAX_TOPLEVEL_H

#include "syntax/tree.h"

struct environment;

struct toplevel_form {
  struct node *node;
  struct unit *unit;
};

/* Removes the first form from the queue; false if it is empty. The forms of a unit that is not
 * permanent must be taken before the next collection. */
bool toplevel_take(instance *rt, struct toplevel_form *form);

/* Expands a whole file as a program or, if it does not begin with an import, with every R7RS
 * library imported. Gives false, having queued nothing, for a file without an import that mentions
 * `eval` or `load`: the caller then runs that a form at a time in the interaction environment. */
bool expand_program(instance *rt, const struct source *source);

/* Expands the first form of `source` at or after `*offset` and moves `*offset` past it, even if the
 * expansion then raises. Gives false at the end of the text. `*fold_case` carries #!fold-case. */
bool expand_next_form(instance *rt, const struct source *source, size_t *offset, bool *fold_case,
                      struct environment *environment);

/* Expands the argument of `eval`, in a unit of its own. */
void expand_datum(instance *rt, value datum, struct environment *environment);

/* The environment of the REPL: every R7RS library, with variables that may be redefined. */
struct environment *interaction_environment(instance *rt);
/* An immutable environment with a list of import sets. Equal lists give the same one. */
struct environment *import_environment(instance *rt, value import_sets);

/* A variable of the library (ringtail core), loaded if need be. */
struct global *core_global(instance *rt, const char *name);

/* The variable that a host defines, in one of its libraries or, for NULL, in the REPL's
 * environment. Both are made if need be. */
struct global *host_variable(instance *rt, const char *library_name, value symbol);
/* A library's name as the table of libraries writes it, in the permanent arena. */
const char *canonical_library_name(instance *rt, const char *text);

/* A list of the symbols that are bound in an environment, in no order. */
value environment_names(instance *rt, const struct environment *environment);

/* Advice about a global that has no definition, in the scratch arena: the standard library that
 * exports its name, or a bound name that is spelt much like it. NULL if there is none. */
const char *unbound_name_hint(instance *rt, const struct global *global);

void libraries_destroy(instance *rt);

/* The list of symbols that `features` returns. */
value feature_list(instance *rt);

/* Prints a tree as an S-expression into `arena`. */
const char *tree_to_text(instance *rt, struct arena *arena, const struct node *node);

#endif
