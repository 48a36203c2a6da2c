/* Backtraces: a record of the continuation's sites and trails. It has no values, unless the option
 * `keeps_variables` or full history asks for them. */
#ifndef RINGTAIL_RUNTIME_BACKTRACE_H
#define RINGTAIL_RUNTIME_BACKTRACE_H

#include "runtime/site.h"

/* `count` equal frames in a row, or with no site, a gap of that many; zero if it is not known. */
struct backtrace_entry {
  const struct site *site;
  uint64_t trail;
  uint64_t count;
  /* A list, for the first few of the frames. Each has a vector with the values of its site's
   * variables, and UNBOUND for those that are lost. */
  value variables;
};

struct backtrace {
  value header;
  size_t count;
  struct backtrace_entry entries[]; /* the most recent first */
};

/* Records the continuation. If `whole`, that takes time in proportion to its depth, and any gap is
 * in the middle; otherwise it stops after the most recent frames. */
value backtrace_capture(instance *rt, bool whole);

/* Only enough of it to find the place from which a built-in procedure was called. */
value backtrace_of_caller(instance *rt);
/* The whole of a continuation that has been captured. */
value backtrace_of_chain(instance *rt, value frames);

/* A continuation in three parts, from the most recent on. */
struct frames {
  const struct backtrace_entry *items; /* each for one frame that may have gone, or a gap */
  size_t count;
  const value *stack; /* a frame on it, or its base; NULL to leave out the runs that wait too */
  value chain;
};
value backtrace_of_frames(instance *rt, struct frames frames);

/* Gives a condition the backtrace of where it is first raised. If a handler may yet deal with it,
 * that is only the most recent frames, until it turns out that none does. */
void attach_backtrace(instance *rt, value raised);
/* For a guard that may raise it again, while the frames of its raise are still there. */
void remember_caught(instance *rt, value raised);
/* The one to report: that of its first raise, if that is known. */
value backtrace_of_uncaught(instance *rt, value raised);

#endif
