/* The dialect of a script and of the REPL: R7RS, with the habits of the textbooks and of MIT
 * Scheme. Its names are those of lib/ringtail/prelude.sld.
 *
 * A script is a file that imports no language to be written in: it has no import at all, or imports
 * only built-in SRFIs and the like, or asks for (ringtail prelude). */
#ifndef RINGTAIL_SYNTAX_TEXTBOOK_H
#define RINGTAIL_SYNTAX_TEXTBOOK_H

#include "syntax/embedded.h"
#include "syntax/expander.h"

#define PRELUDE_LIBRARY_NAME "(ringtail prelude)"

static inline bool is_textbook_environment(const struct environment *environment) {
  return environment->kind == ENVIRONMENT_SCRIPT || environment->kind == ENVIRONMENT_INTERACTION;
}
static inline bool is_textbook(const struct expander *x) {
  return is_textbook_environment(x->environment);
}

/* textbook.c: its syntax. */

/* Reads a file that is to be run, and tells whether it is a script. */
struct forms read_program(struct expander *x, const struct source *source, bool *is_script);
/* Reads a file in the dialect of the expander's environment. */
struct forms read_included(struct expander *x, const struct source *source, bool fold_case);
/* Whether an import set is the whole of (ringtail prelude). */
bool is_whole_prelude(const struct syntax *set);
/* Whether a file that imports only this library is still a script. */
bool is_supplement(const struct catalogue_library *library);
/* As bind_formals, but they may have #!optional and #!rest. Gives the place for the body. */
struct node **bind_parameters(struct expander *x, const struct syntax *form, struct syntax *formals,
                              struct clause *clause);
/* The value that (define ((name a) b) body ...) gives to the name. */
struct node *expand_nested_procedure(struct expander *x, struct syntax *form);

/* yielding.c: how its names give way to a program's own. */

/* Whether `entry` is the prelude's, for a name that has it only until the program defines it. */
bool entry_yields(instance *rt, const struct environment *environment, struct name name,
                  const struct entry *entry);
/* The variable to refer to in the place of a name that may yet be defined, or NULL. */
struct binding *yielded_variable(struct expander *x, struct resolution meaning);

#endif
