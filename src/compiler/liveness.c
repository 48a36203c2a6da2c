/* Finds which temporaries are live, and removes the instructions that are dead.
 *
 * A pure instruction whose result is not live does not make its operands live, so one fixed point
 * removes whole chains and cycles. Sets are lists, and cost what they hold.
 *
 * Takes: a flow graph or low IR.  Gives: the same, with `live` on blocks and `dies` on operands and
 * on results that are not used. */
#include "compiler/graph.h"

/* A sparse set, after Briggs and Torczon. */
struct live_set {
  uint32_t *members, *positions;
  uint32_t count;
};

static bool contains(const struct live_set *set, uint32_t temporary) {
  uint32_t position = set->positions[temporary];
  return position < set->count && set->members[position] == temporary;
}

/* Gives whether it is new. */
static bool insert(struct live_set *set, uint32_t temporary) {
  if (contains(set, temporary)) return false;
  set->positions[temporary] = set->count;
  set->members[set->count++] = temporary;
  return true;
}

/* Gives whether it was there. */
static bool take_out(struct live_set *set, uint32_t temporary) {
  if (!contains(set, temporary)) return false;
  uint32_t last = set->members[--set->count];
  set->members[set->positions[temporary]] = last;
  set->positions[last] = set->positions[temporary];
  return true;
}

static bool is_dead(const struct instruction *instruction) {
  return instruction->result.dies && operation_properties(instruction->operation) & IS_PURE;
}

/* Leaves in `set` what is live on entry. */
static void walk_backward(const struct graph *graph, struct block *block, struct live_set *set) {
  set->count = 0;
  for (size_t s = 0; s < 2 && block->successors[s]; s++)
    for (uint32_t i = 0; i < block->successors[s]->live_count; i++)
      insert(set, block->successors[s]->live[i]);
  if (is_temporary(graph->trail)) insert(set, graph->trail.index);
  for (size_t i = block->instructions.count; i--;) {
    struct instruction *instruction = &block->instructions.items[i];
    if (is_temporary(instruction->result))
      instruction->result.dies = !take_out(set, instruction->result.index);
    if (is_dead(instruction)) continue;
    /* Under full history the trail is assigned, and sites need it up to that moment. */
    if (is_temporary(graph->trail) && operation_properties(instruction->operation) & HAS_SITE)
      insert(set, graph->trail.index);
    for (uint32_t k = 0; k < instruction->count; k++) {
      struct operand *operand = &instruction->operands[k];
      if (is_temporary(*operand)) operand->dies = insert(set, operand->index);
    }
  }
}

static void remove_dead_instructions(struct block *block) {
  size_t kept = 0;
  FOR_EACH (i, block->instructions) {
    if (is_dead(&block->instructions.items[i])) continue;
    if (kept != i) block->instructions.items[kept] = block->instructions.items[i];
    kept++;
  }
  block->instructions.count = kept;
}

void find_liveness(struct graph *graph) {
  struct live_set set = {NEW_ARRAY(graph->arena, uint32_t, graph->classes.count),
                         NEW_ARRAY(graph->arena, uint32_t, graph->classes.count), 0};
  /* When each block was last walked, and when its set last grew. */
  uint32_t *walked = NEW_ARRAY(graph->arena, uint32_t, graph->blocks.count);
  uint32_t *grew = NEW_ARRAY(graph->arena, uint32_t, graph->blocks.count);
  uint32_t clock = 0;
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = graph->blocks.count; i--;) {
      struct block *block = graph->blocks.items[i];
      bool stale = !walked[i];
      for (size_t s = 0; s < 2 && block->successors[s]; s++)
        stale = stale || grew[block->successors[s]->index] >= walked[i];
      if (!stale) continue;
      walked[i] = ++clock;
      walk_backward(graph, block, &set);
      if (set.count == block->live_count) continue;
      block->live = arena_copy(graph->arena, set.members, set.count * sizeof *set.members);
      block->live_count = set.count;
      grew[i] = clock;
      changed = true;
    }
  }
  FOR_EACH (i, graph->blocks) remove_dead_instructions(graph->blocks.items[i]);
}
