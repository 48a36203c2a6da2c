/* Finds which temporaries are live, and removes the instructions that are dead.
 *
 * A pure instruction whose result is not live does not make its operands live, so one fixed point
 * removes whole chains and cycles. Sets are lists, and cost what they hold. The slots of
 * parked values, which may be many thousands, are followed separately in sets that share.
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
  return instruction->result.dies &&
         (instruction->is_optional || operation_properties(instruction->operation) & IS_PURE);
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

/* Goes over the blocks, again and again, until no set has grown. */
struct rounds {
  const struct graph *graph;
  uint32_t *walked, *grew; /* when each block was last walked, and when its set last grew */
  uint32_t clock, number;
  struct block **order, **from_exits;
  size_t left; /* in this round, which takes `order` from its end */
  bool goes_again;
};

/* Going backward carries a use out through any number of loops in a round, but into only one. The
 * order from the exits does the opposite, so a graph that has not settled soon has each in turn. */
enum { PLAIN_ROUNDS = 4 };

/* Postorder, over the edges taken backward. */
static struct block **order_from_exits(const struct graph *graph) {
  struct visit {
    ARRAY(struct block *) predecessors; /* those still to be looked at */
    bool is_seen;
  } *visits = NEW_ARRAY(graph->arena, struct visit, graph->blocks.count);
  FOR_EACH (i, graph->blocks) {
    struct block *block = graph->blocks.items[i];
    for (size_t s = 0; s < 2 && block->successors[s]; s++)
      PUSH(graph->arena, visits[block->successors[s]->index].predecessors, block);
  }
  struct block **order = NEW_ARRAY(graph->arena, struct block *, graph->blocks.count);
  struct block **path = NEW_ARRAY(graph->arena, struct block *, graph->blocks.count);
  size_t count = 0, depth = 0;
  for (int pass = 0; pass < 2; pass++) { /* the second finds the loops that have no way out */
    FOR_EACH (i, graph->blocks) {
      struct block *root = graph->blocks.items[i];
      if (visits[i].is_seen || (!pass && (root->successors[0] || root->cold))) continue;
      visits[i].is_seen = true;
      for (path[depth++] = root; depth;) {
        struct visit *visit = &visits[path[depth - 1]->index];
        if (!visit->predecessors.count) {
          order[count++] = path[--depth];
          continue;
        }
        struct block *next = POP(visit->predecessors);
        if (!visits[next->index].is_seen) path[depth++] = next;
        visits[next->index].is_seen = true;
      }
    }
  }
  return order;
}

static struct rounds start_rounds(const struct graph *graph) {
  return (struct rounds){graph, NEW_ARRAY(graph->arena, uint32_t, graph->blocks.count),
                         NEW_ARRAY(graph->arena, uint32_t, graph->blocks.count),
                         .goes_again = true};
}

static void begin_round(struct rounds *rounds) {
  bool is_plain = ++rounds->number <= PLAIN_ROUNDS || rounds->number % 2;
  if (!is_plain && !rounds->from_exits) rounds->from_exits = order_from_exits(rounds->graph);
  rounds->order = is_plain ? rounds->graph->blocks.items : rounds->from_exits;
  rounds->left = rounds->graph->blocks.count;
  rounds->goes_again = false;
}

static inline struct block *next_stale_block(struct rounds *rounds) {
  while (rounds->left || rounds->goes_again) {
    if (!rounds->left) begin_round(rounds);
    struct block *block = rounds->order[--rounds->left];
    uint32_t *walked = &rounds->walked[block->index];
    bool stale = !*walked;
    for (size_t s = 0; s < 2 && block->successors[s]; s++)
      stale = stale || rounds->grew[block->successors[s]->index] >= *walked;
    if (!stale) continue;
    *walked = ++rounds->clock;
    return block;
  }
  return NULL;
}

static void note_growth(struct rounds *rounds, const struct block *block) {
  rounds->grew[block->index] = rounds->clock;
  rounds->goes_again = true;
}

void find_liveness(struct graph *graph) {
  struct live_set set = {NEW_ARRAY(graph->arena, uint32_t, graph->classes.count),
                         NEW_ARRAY(graph->arena, uint32_t, graph->classes.count), 0};
  struct rounds rounds = start_rounds(graph);
  for (struct block *block; (block = next_stale_block(&rounds));) {
    walk_backward(graph, block, &set);
    if (set.count == block->live_count) continue;
    block->live = arena_copy(graph->arena, set.members, set.count * sizeof *set.members);
    block->live_count = set.count;
    note_growth(&rounds, block);
  }
  FOR_EACH (i, graph->blocks) remove_dead_instructions(graph->blocks.items[i]);
}

/* Gives the parked slots that are live on entry, and notes those that are live after each site. */
static const struct slot_set *walk_parked(struct arena *arena, const struct block *block,
                                          const struct slot_set *const *on_entry) {
  const struct slot_set *set = NULL;
  for (size_t s = 0; s < 2 && block->successors[s]; s++)
    set = slot_set_union(arena, set, on_entry[block->successors[s]->index]);
  for (size_t i = block->instructions.count; i--;) {
    struct instruction *instruction = &block->instructions.items[i];
    enum operation operation = instruction->operation;
    if (operation_properties(operation) & HAS_SITE) instruction->parked = set;
    if (operation != OP_SAVE && operation != OP_RESTORE) continue;
    uint32_t slot = (uint32_t)instruction->offset;
    uint64_t bit = (uint64_t)1 << slot % SLOTS_PER_WORD;
    set = slot_set_change(arena, set, slot / SLOTS_PER_WORD, bit, operation == OP_SAVE ? bit : 0);
  }
  return set;
}

void find_parked_liveness(struct graph *graph, struct arena *arena) {
  if (!graph->parked_count) return;
  const struct slot_set **on_entry =
      NEW_ARRAY(graph->arena, const struct slot_set *, graph->blocks.count);
  struct rounds rounds = start_rounds(graph);
  for (const struct block *block; (block = next_stale_block(&rounds));) {
    const struct slot_set *before = on_entry[block->index];
    on_entry[block->index] = slot_set_union(arena, before, walk_parked(arena, block, on_entry));
    if (on_entry[block->index] != before) note_growth(&rounds, block);
  }
}
