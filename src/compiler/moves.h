/* Parallel moves: every source is read before any destination is written. */
#ifndef RINGTAIL_COMPILER_MOVES_H
#define RINGTAIL_COMPILER_MOVES_H

#include "compiler/graph.h"

struct move {
  struct operand to, from; /* registers or slots; `from` may be an immediate */
};

/* Appends plain moves that do the same, breaking cycles with SCRATCH_REGISTER. The destinations
 * are all different. Moves of immediates come last. Overwrites `moves`. */
void append_parallel_move(struct graph *graph, struct block *block, struct move *moves,
                          size_t count);

#endif
