/* A snapshot: what a signal copies of the stack, for the next poll to make a backtrace of.
 *
 * By then any number of frames may have returned, so it has the oldest as well as the latest. */
#ifndef RINGTAIL_CLI_PROFILE_SNAPSHOT_H
#define RINGTAIL_CLI_PROFILE_SNAPSHOT_H

#include "runtime/sampler.h"

enum { WORDS_PAST_TOP = 32, LATEST_WORDS = 512, OLDEST_WORDS = 1536 };

struct snapshot {
  bool is_in_code;
  struct interruption found;
  /* From a little past the top of the stack to its base. If they fill the array, some are missing
   * after the latest. */
  value words[LATEST_WORDS + OLDEST_WORDS];
  size_t count;
  value chain;
};

/* Safe in a handler, whose third argument is `context`. The engine has a probe. */
void take_snapshot(const instance *rt, const void *context, struct snapshot *snapshot);

/* There has been no collection since. If it is of no use, this is the present backtrace. */
value snapshot_backtrace(instance *rt, const struct snapshot *snapshot);

#endif
