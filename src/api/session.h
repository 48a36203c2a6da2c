/* A session: an instance with all its parts, and the running of code in it.
 *
 * Nothing here raises. A value that is given back is good until the next run. */
#ifndef RINGTAIL_API_SESSION_H
#define RINGTAIL_API_SESSION_H

#include "runtime/instance.h"
#include "runtime/source.h"

/* Gives NULL if the system refuses memory. End it with instance_destroy. */
instance *session_create(const struct options *options);

/* Runs a file as a program or, if it has no import, as a script. */
enum outcome run_source(instance *rt, const struct source *source);

/* Where a source has been read up to. */
struct cursor {
  const struct source *source;
  size_t offset;
  bool fold_case;
  bool at_end;
};

/* Runs the next form in the interaction environment, or sets `at_end` and leaves `*result` alone.
 */
enum outcome run_next_form(instance *rt, struct cursor *cursor, value *result);
/* Runs the forms in turn until one does not return. `*result` is the value of the last. */
enum outcome run_each_form(instance *rt, const struct source *source, value *result);

/* Takes the queued top-level forms, as the list that %run-forms runs. This does raise. */
value take_forms(instance *rt);
/* Runs such a list. `*result` is the value of the last form. */
enum outcome run_forms(instance *rt, value forms, value *result);

#endif
