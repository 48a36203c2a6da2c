/* The parts of `ringtail explain`. */
#ifndef RINGTAIL_CLI_EXPLAIN_H
#define RINGTAIL_CLI_EXPLAIN_H

#include "cli/examine.h"

/* Draws `procedures` and all of the user's that they call, for Graphviz. */
void write_call_graph(const struct examination *e, struct bodies procedures);

#endif
