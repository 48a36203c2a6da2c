/* What running something has cost, for the form `time` and the REPL's ,time. */
#ifndef RINGTAIL_REPORT_COST_H
#define RINGTAIL_REPORT_COST_H

#include "runtime/value.h"

struct cost {
  uint64_t nanoseconds, collecting, compiling, bytes;
};

struct cost cost_so_far(instance *rt);
/* One line, without its end, in the scratch arena. */
const char *cost_since(instance *rt, struct cost before);

#endif
