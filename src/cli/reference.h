/* What a tool can say of a name: from docs/reference.md if it is built in, or else from its source.
 */
#ifndef RINGTAIL_CLI_REFERENCE_H
#define RINGTAIL_CLI_REFERENCE_H

#include "syntax/library.h"

/* Any of it may be NULL. */
struct description {
  const char *signature; /* "(car pair)", or only the name */
  const char *text;
  const char *library;
};

/* `binding` chooses among libraries that give the name different meanings, and may be NULL. With
 * it, this may open a library. The result is in `arena`. */
struct description describe_built_in(instance *rt, struct arena *arena, const char *name,
                                     const struct binding *binding);
/* The name that a library has for a binding, whatever it was imported as; or else `otherwise`. */
const char *built_in_spelling(const struct binding *binding, const char *otherwise);

/* "(name a b . rest)" */
const char *clause_signature(struct arena *arena, const char *name, const struct clause *clause);
/* The comment on the lines right above the one that has `offset`, without its semicolons; or NULL.
 */
const char *comment_above(struct arena *arena, const char *text, uint32_t offset);

#endif
