/* Drops the moves that only give a value a second name, so that what is learnt of one is known of
 * the other.
 *
 * Takes: a flow graph.  Gives: the same, with no move between temporaries that are set only once.
 */
#include "compiler/graph.h"

void rename_temporary(struct graph *graph, struct operand *names, struct operand old,
                      struct operand name) {
  names[old.index] = name;
  void *local = map_get(&graph->locals, 1 + (uintptr_t)old.index);
  if (local && !map_get(&graph->locals, 1 + (uintptr_t)name.index))
    map_enter(&graph->locals, 1 + (uintptr_t)name.index)->pointer = local;
}

void apply_names(const struct operand *names, struct instruction *instruction) {
  for (uint32_t i = 0; i < instruction->count; i++) {
    struct operand *operand = &instruction->operands[i];
    if (is_temporary(*operand) && is_temporary(names[operand->index]))
      *operand = names[operand->index];
  }
}

void drop_copies(struct graph *graph) {
  uint32_t *settings = NEW_ARRAY(graph->arena, uint32_t, graph->classes.count);
  struct operand *names = NEW_ARRAY(graph->arena, struct operand, graph->classes.count);
  FOR_EACH (b, graph->blocks) {
    const struct instructions *instructions = &graph->blocks.items[b]->instructions;
    FOR_EACH (i, *instructions)
      if (is_temporary(instructions->items[i].result))
        settings[instructions->items[i].result.index]++;
  }
  if (is_temporary(graph->trail)) settings[graph->trail.index]++;
  FOR_EACH (b, graph->blocks) {
    struct instructions *instructions = &graph->blocks.items[b]->instructions;
    size_t kept = 0;
    FOR_EACH (i, *instructions) {
      struct instruction *next = &instructions->items[i];
      apply_names(names, next);
      if (next->operation == OP_MOVE && is_temporary(next->operands[0]) &&
          settings[next->result.index] == 1 && settings[next->operands[0].index] == 1)
        rename_temporary(graph, names, next->result, next->operands[0]);
      else if (kept++ != i)
        instructions->items[kept - 1] = *next;
    }
    instructions->count = kept;
  }
}
