/* What a profiler needs of the run time.
 *
 * A signal cannot take a backtrace, since it may find the stack in any state. It copies from
 * the stack and asks for attention, and the next poll reads the copy. Under `marks_spots`, nearly
 * every native instruction has a *spot*, which describes its frame as a site does. */
#ifndef RINGTAIL_RUNTIME_SAMPLER_H
#define RINGTAIL_RUNTIME_SAMPLER_H

#include "runtime/instance.h"
#include "runtime/site.h"

struct spot {
  struct site site; /* with only its size, its trail, its unit and its place */
  bool has_frame;   /* if not, the slots are just past the top of the stack */
};

struct sampler {
  void (*attend)(instance *rt); /* at each poll that fails, before any collection; may raise */
  atomic_bool is_due;           /* keeps the polls failing */
  size_t distance;              /* unless zero, a poll is to fail once so much more is allocated */
};

/* What a signal has interrupted. */
struct interruption {
  const struct spot *spot; /* may be NULL */
  const value *top;        /* of the stack: the first slot, or with no frame, the return address */
  uint64_t registers[4 * REGISTER_LIMIT];
};

struct probe {
  /* Safe in the handler, whose third argument is `context`. Gives false, and sets nothing, unless
   * the engine's own code was running. */
  bool (*read_context)(const instance *rt, const void *context, struct interruption *found);
  /* Takes any word, and may give NULL. */
  const struct site *(*find_site)(const instance *rt, uintptr_t return_address);
};

#endif
