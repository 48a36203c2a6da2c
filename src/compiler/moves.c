/* Turns a parallel move into a sequence. */
#include "compiler/moves.h"

static bool is_read(const struct move *moves, size_t count, struct operand location) {
  for (size_t i = 0; i < count; i++)
    if (same_operand(moves[i].from, location)) return true;
  return false;
}

/* Appends the moves whose destinations nothing else reads, and gives the number that remain. */
static size_t append_unblocked(struct graph *graph, struct block *block, struct move *moves,
                               size_t count) {
  for (size_t i = 0; i < count;) {
    if (is_read(moves, count, moves[i].to)) {
      i++;
      continue;
    }
    append(graph, block, OP_MOVE, moves[i].to, 1, &moves[i].from);
    struct move done = moves[i];
    moves[i] = moves[--count];
    moves[count] = done;
  }
  return count;
}

void append_parallel_move(struct graph *graph, struct block *block, struct move *moves,
                          size_t count) {
  size_t waiting = 0;
  for (size_t i = 0; i < count; i++) {
    if (is_immediate(moves[i].from) || same_operand(moves[i].to, moves[i].from)) continue;
    struct move move = moves[i];
    moves[i] = moves[waiting];
    moves[waiting++] = move;
  }
  while (waiting) {
    size_t remaining = append_unblocked(graph, block, moves, waiting);
    if (remaining == waiting) { /* only cycles are left, so each location is read once */
      struct operand scratch = {.kind = OPERAND_REGISTER, .index = SCRATCH_REGISTER};
      append(graph, block, OP_MOVE, scratch, 1, &moves[0].from);
      moves[0].from = scratch;
    }
    waiting = remaining;
  }
  for (size_t i = 0; i < count; i++)
    if (is_immediate(moves[i].from)) append(graph, block, OP_MOVE, moves[i].to, 1, &moves[i].from);
}
