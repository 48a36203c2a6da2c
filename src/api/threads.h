/* The run time's half of threads. The scheduler is in lib/srfi/private/threads/.
 *
 * A thread is a continuation with a root extent whose tag is a procedure. Its frames end where the
 * run's do, and the session then hands its result to the scheduler. The scheduler is also called in
 * place of a poll when the alarm has rung, with the registers as an object; and through the thunk
 * of a leaf whose port is not ready. */
#ifndef RINGTAIL_API_THREADS_H
#define RINGTAIL_API_THREADS_H

#include "runtime/extent.h"

static inline bool is_in_thread(const instance *rt) {
  return is_true(rt->roots[ROOT_SCHEDULER]) && is_closure(as_extent(current_extent(rt)->root)->tag);
}

/* The procedure that takes the result of a thread. */
value threads_finisher(const instance *rt);

/* For the end of a run, before its extents are dropped. If the run ends in a thread that did not
 * begin it, the scheduler puts itself right when it is next entered. After the outermost run, the
 * errors that nobody has joined are reported. This never raises. */
void threads_end_run(instance *rt, bool is_outermost);

#endif
