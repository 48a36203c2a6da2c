/* The parts of `ringtail explain`. */
#ifndef RINGTAIL_CLI_EXPLAIN_H
#define RINGTAIL_CLI_EXPLAIN_H

#include "cli/examine.h"

/* What waits for a call, counting what waits for the loop or the guard that it ends. */
struct wait whole_wait(const struct call *call);

/* Draws `procedures` and all of the user's that they call, for Graphviz. */
void write_call_graph(const struct examination *e, struct bodies procedures);

#endif
