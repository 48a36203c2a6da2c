/* Sightings: how the expander tells a tool what each name in the source means.
 *
 * In (let ((x 1)) x) there are three: a use of the keyword `let`, and the definition and a use of
 * one local variable. A name in a template is sighted once for each use of its macro. */
#ifndef RINGTAIL_SYNTAX_SIGHTING_H
#define RINGTAIL_SYNTAX_SIGHTING_H

#include "syntax/expander.h"

enum sighting_role {
  SIGHTED_DEFINITION,
  SIGHTED_USE,
  SIGHTED_ASSIGNMENT,
  SIGHTED_IMPORT,
  SIGHTED_EXPORT,
  SIGHTED_ALIAS,    /* the new name in a rename, of an import or an export */
  SIGHTED_TEMPLATE, /* as the macro is defined, when what the name will mean is only likely */
};

struct import_set;

/* Its functions may not collect. */
struct observer {
  /* `binding` is NULL for a name in a template that is not bound yet. A local one is soon freed. */
  void (*see_name)(struct observer *, struct expander *x, const struct syntax *identifier,
                   struct binding *binding, enum sighting_role role);
  void (*see_import)(struct observer *, struct expander *x, const struct import_set *set);
  void (*see_inclusion)(struct observer *, const struct source *includer,
                        const struct source *included);
  /* In the place of source_read_file, for libraries and included files. */
  const struct source *(*read)(struct observer *, instance *rt, const char *path);
};

static inline struct observer *observer_of(const struct expander *x) {
  return x->rt->libraries->supervisor.observer;
}

static inline void sight(struct expander *x, const struct syntax *identifier,
                         struct binding *binding, enum sighting_role role) {
  struct observer *observer = observer_of(x);
  if (observer) observer->see_name(observer, x, identifier, binding, role);
}

#endif
