/* Reads a backtrace as the source would tell it: inlined procedures are frames or tail calls again,
 * trails are decoded, and the built-in libraries are out of sight. */
#ifndef RINGTAIL_REPORT_HISTORY_H
#define RINGTAIL_REPORT_HISTORY_H

#include "runtime/arena.h"
#include "runtime/site.h"

struct history_step {
  const struct procedure_info *procedure;
  struct span span;
  bool loop; /* it stands for a whole loop */
};

struct history_frame {
  struct history_step at;                /* with no procedure for a gap */
  ARRAY(struct history_step) tail_calls; /* the callers that it replaced, the most recent first */
  bool truncated;                        /* older tail calls may be missing */
  uint64_t count; /* of such frames in a row, or in the gap; zero if that is not known */
};

struct history {
  ARRAY(struct history_frame) frames; /* the most recent first */
  struct span span; /* the most recent place in the user's code, even outside any procedure */
};

struct history read_history(instance *rt, struct arena *arena, value backtrace);

#endif
