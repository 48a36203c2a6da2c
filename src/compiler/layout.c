/* Orders blocks: likely paths fall through, and cold code goes last.
 *
 * Takes: low IR.  Gives: the same without unreachable or empty blocks, with straight runs joined,
 * and with every block after at least one of its predecessors. */
#include "compiler/graph.h"

/* A base case, which in a loop or a recursion is the rarer one. */
static bool returns_at_once(const struct block *block) {
  return block->instructions.count <= 2 && terminator(block)->operation == OP_RETURN;
}

static size_t likelier_successor(const struct block *block) {
  const struct block *first = block->successors[0], *second = block->successors[1];
  if (!second) return 0;
  if (first->cold != second->cold) return first->cold;
  if (first->loop_depth != second->loop_depth) return second->loop_depth > first->loop_depth;
  return returns_at_once(first) && !returns_at_once(second);
}

void order_blocks(struct graph *graph) {
  size_t count = graph->blocks.count, start = count, depth = 0;
  struct block **order = NEW_ARRAY(graph->arena, struct block *, count);
  struct block **path = NEW_ARRAY(graph->arena, struct block *, count);
  path[depth++] = graph->blocks.items[0];
  path[0]->marked = true;
  while (depth) {
    struct block *block = path[depth - 1];
    size_t likelier = likelier_successor(block);
    struct block *next = block->successors[1 - likelier];
    if (!next || next->marked) next = block->successors[likelier];
    if (next && !next->marked) {
      next->marked = true;
      path[depth++] = next;
    } else {
      order[--start] = path[--depth];
    }
  }
  graph->blocks.count = 0;
  for (size_t i = start; i < count; i++) {
    order[i]->marked = false;
    order[i]->predecessor_count = 0;
    graph_add_block(graph, order[i]);
  }
  FOR_EACH (i, graph->blocks) {
    struct block *const *successors = graph->blocks.items[i]->successors;
    for (size_t s = 0; s < 2 && successors[s]; s++) successors[s]->predecessor_count++;
  }
}

/* A block is hot if a path from the entry reaches it through no cold one. Blocks are in order. */
static void spread_cold(struct graph *graph) {
  graph->blocks.items[0]->marked = true;
  graph->blocks.items[0]->cold = false;
  FOR_EACH (i, graph->blocks) {
    struct block *block = graph->blocks.items[i];
    block->cold = block->cold || !block->marked;
    block->marked = false;
    for (size_t s = 0; s < 2 && block->successors[s] && !block->cold; s++)
      if (block->successors[s]->index > i) block->successors[s]->marked = true;
  }
}

/* Every loop has a poll by now, so there is no cycle of empty blocks. */
void skip_empty_blocks(struct graph *graph) {
  for (size_t i = graph->blocks.count; i--;) {
    struct block **successors = graph->blocks.items[i]->successors;
    for (size_t s = 0; s < 2 && successors[s]; s++)
      while (successors[s]->instructions.items[0].operation == OP_JUMP)
        successors[s] = successors[s]->successors[0];
  }
}

static void join_runs(struct graph *graph) {
  FOR_EACH (i, graph->blocks) {
    struct block *block = graph->blocks.items[i];
    while (block->instructions.count && terminator(block)->operation == OP_JUMP &&
           block->successors[0]->predecessor_count == 1) {
      struct block *next = block->successors[0];
      block->instructions.count--;
      FOR_EACH (k, next->instructions)
        PUSH(graph->arena, block->instructions, next->instructions.items[k]);
      memcpy(block->successors, next->successors, sizeof block->successors);
      next->instructions.count = 0;
    }
  }
}

void lay_out(struct graph *graph) {
  spread_cold(graph);
  skip_empty_blocks(graph);
  order_blocks(graph);
  join_runs(graph);
  order_blocks(graph);
  spread_cold(graph);
  size_t count = graph->blocks.count;
  struct block **order = arena_copy(graph->arena, graph->blocks.items, count * sizeof(void *));
  graph->blocks.count = 0;
  for (int cold = 0; cold < 2; cold++)
    for (size_t i = 0; i < count; i++)
      if (order[i]->cold == cold) graph_add_block(graph, order[i]);
}
