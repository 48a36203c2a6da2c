/* The part of register allocation that is between blocks: where temporaries are when a block
 * starts, and the moves that bring each of its edges into line. */
#include "compiler/allocator.h"

/* What stays free for the temporaries of a loop's body when its variables are loaded ahead. */
enum { SPARE_REGISTERS = 2 };
/* How many of a loop's blocks are looked at to arrange its head, since loops may nest deeply. */
enum { SURVEY_LIMIT = 1000 };

static struct arrangement *snapshot(const struct allocator *a, const struct block *block) {
  struct arrangement *arrangement = arena_allocate(
      a->graph->arena, sizeof *arrangement + block->live_count * sizeof(struct location));
  arrangement->has_frame = a->has_frame;
  for (uint32_t i = 0; i < block->live_count; i++)
    arrangement->locations[i] = a->temporaries[block->live[i]].at;
  return arrangement;
}

void record_edge(struct allocator *a, size_t successor) {
  const struct block *to = a->block->successors[successor];
  struct edge *edge = NEW(a->graph->arena, struct edge);
  *edge = (struct edge){a->blocks[to->index].edges, a->block, successor, snapshot(a, to)};
  a->blocks[to->index].edges = edge;
}

static bool counts(const struct edge *edge, const struct block *block) {
  return block->cold || !edge->from->cold;
}

/* With a call ahead, the edge that has saved most, since the others would soon have to. Otherwise
 * the one that has most in registers: the others have made calls, and can afford to load. */
static const struct edge *leading_edge(const struct allocator *a, const struct block *block) {
  const struct edge *best = a->blocks[block->index].edges;
  uint32_t most = 0;
  if (!best->next) return best;
  for (const struct edge *edge = best; edge; edge = edge->next) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < block->live_count; i++)
      count += a->blocks[block->index].leads_to_call
                   ? edge->arrangement->locations[i].in_slot != NOWHERE
                   : edge->arrangement->locations[i].in_register != NOWHERE;
    if (count < most || !counts(edge, block)) continue;
    most = count;
    best = edge;
  }
  return best;
}

static bool saved_on_all_edges(const struct allocator *a, const struct block *block, uint32_t i,
                               int32_t slot) {
  for (const struct edge *edge = a->blocks[block->index].edges; edge; edge = edge->next)
    if (counts(edge, block) && edge->arrangement->locations[i].in_slot != slot) return false;
  return true;
}

/* Marks the temporaries that the loop reads and writes, and gives whether it makes a call. */
static bool survey_loop(struct allocator *a, const struct block *head) {
  bool has_call = false;
  uint32_t end = a->blocks[head->index].last_back_edge;
  for (uint32_t b = head->index; b < end && b < head->index + SURVEY_LIMIT; b++) {
    const struct block *block = a->graph->blocks.items[b];
    FOR_EACH (i, block->instructions) {
      const struct instruction *instruction = &block->instructions.items[i];
      has_call = has_call || instruction->operation == OP_CALL;
      if (is_temporary(instruction->result))
        a->temporaries[instruction->result.index].written_in_loop = head->index + 1;
      uint32_t count = instruction->operation == OP_CHECK ? FAILURE_OPERANDS : instruction->count;
      for (uint32_t k = 0; k < count; k++)
        if (is_temporary(instruction->operands[k]))
          a->temporaries[instruction->operands[k].index].read_in_loop = head->index + 1;
    }
  }
  return has_call;
}

static void move_to_slot(struct allocator *a, uint32_t temporary) {
  if (a->temporaries[temporary].at.in_slot == NOWHERE)
    put_in_slot(a, temporary, choose_slot(a, temporary));
  leave_register(a, temporary);
}

static void load_ahead(struct allocator *a, uint32_t temporary, int spare) {
  if (a->temporaries[temporary].at.in_register != NOWHERE) return;
  int32_t number = choose_register(a, temporary, NOWHERE);
  uint64_t general = ((uint64_t)1 << a->target->general_count) - 1;
  if (number == NOWHERE ||
      (number < FIRST_FLOAT_REGISTER && __builtin_popcountll(a->free_registers & general) <= spare))
    return;
  put_in_register(a, temporary, number);
}

/* What a loop changes belongs in a register only. What it leaves alone belongs in the frame if the
 * loop makes calls or does not use it, and otherwise in a register too. */
static void prepare_loop(struct allocator *a, const struct block *head) {
  bool has_call = survey_loop(a, head);
  uint32_t mark = head->index + 1;
  /* A procedure that calls itself in tail position may well return at once. */
  if (has_call && head->index > 1) a->has_frame = true;
  for (uint32_t i = 0; i < head->live_count && a->has_frame; i++) {
    const struct temporary *t = &a->temporaries[head->live[i]];
    if (t->written_in_loop != mark && (has_call || t->read_in_loop != mark))
      move_to_slot(a, head->live[i]);
  }
  for (uint32_t i = 0; i < head->live_count; i++) {
    const struct temporary *t = &a->temporaries[head->live[i]];
    if (t->written_in_loop != mark) continue;
    load_ahead(a, head->live[i], 0);
    if (t->at.in_register != NOWHERE) leave_slot(a, head->live[i]);
  }
  for (uint32_t i = 0; i < head->live_count && !has_call; i++)
    if (a->temporaries[head->live[i]].read_in_loop == mark)
      load_ahead(a, head->live[i], SPARE_REGISTERS);
}

void enter_block(struct allocator *a, struct block *block) {
  struct block_allocation *allocation = &a->blocks[block->index];
  const struct arrangement *leading = leading_edge(a, block)->arrangement;
  clear_locations(a);
  a->has_frame = leading->has_frame;
  for (const struct edge *edge = allocation->edges; edge && allocation->leads_to_call;
       edge = edge->next)
    a->has_frame = a->has_frame || (counts(edge, block) && edge->arrangement->has_frame);
  for (uint32_t i = 0; i < block->live_count; i++) {
    struct location at = leading->locations[i];
    if (at.in_register != NOWHERE) put_in_register(a, block->live[i], at.in_register);
    if (at.in_slot != NOWHERE &&
        (at.in_register == NOWHERE || saved_on_all_edges(a, block, i, at.in_slot)))
      put_in_slot(a, block->live[i], at.in_slot);
  }
  if (allocation->last_back_edge) prepare_loop(a, block);
  allocation->arrangement =
      block->predecessor_count == 1 ? (struct arrangement *)leading : snapshot(a, block);
}

static void append_transition(struct allocator *a, struct block *into, const struct block *block,
                              const struct arrangement *from, const struct arrangement *to,
                              struct move *moves) {
  size_t count = 0;
  for (uint32_t i = 0; i < block->live_count; i++) {
    struct location have = from->locations[i], want = to->locations[i];
    if (want.in_register != NOWHERE && want.in_register != have.in_register)
      moves[count++] = (struct move){register_operand(want.in_register), best_operand(a, have)};
    if (want.in_slot != NOWHERE && want.in_slot != have.in_slot)
      moves[count++] = (struct move){frame_slot(a, want.in_slot), best_operand(a, have)};
  }
  bool takes_room = a->graph->frame_size || a->target->has_link_register;
  if (takes_room && to->has_frame && !from->has_frame)
    append(a->graph, into, OP_ENTER_FRAME, NO_OPERAND, 0, NULL);
  append_parallel_move(a->graph, into, moves, count);
  if (takes_room && from->has_frame && !to->has_frame)
    append(a->graph, into, OP_LEAVE_FRAME, NO_OPERAND, 0, NULL);
}

/* Gives a new block with the moves, or NULL if there are none or they fit before a jump. */
static struct block *resolve_edge(struct allocator *a, const struct edge *edge, struct block *block,
                                  struct move *moves) {
  const struct arrangement *wanted = a->blocks[block->index].arrangement;
  if (edge->arrangement == wanted) return NULL;
  struct block *from = edge->from, added = {0};
  bool is_jump = terminator(from)->operation == OP_JUMP;
  struct block *into = is_jump ? from : &added;
  from->instructions.count -= is_jump;
  append_transition(a, into, block, edge->arrangement, wanted, moves);
  if (!is_jump && !added.instructions.count) return NULL;
  append_jump(a->graph, into, block);
  if (is_jump) return NULL;
  added.cold = from->cold || block->cold;
  return from->successors[edge->successor] = arena_copy(a->graph->arena, &added, sizeof added);
}

/* Whether an edge goes back, where the branch's other one leaves the loop. */
static bool goes_round(const struct edge *edge, const struct block *head) {
  const struct block *from = edge->from;
  return head->index <= from->index && !from->cold && !head->cold &&
         terminator(from)->operation == OP_BRANCH &&
         from->successors[!edge->successor]->index > from->index &&
         from->successors[!edge->successor]->loop_depth < head->loop_depth;
}

/* A move that became a change of name may have left a block with nothing but its jump. */
static void drop_empty_blocks(struct graph *graph) {
  size_t count = graph->blocks.count;
  skip_empty_blocks(graph);
  graph->blocks.count = 1;
  for (size_t i = 1; i < count; i++)
    if (graph->blocks.items[i]->instructions.items[0].operation != OP_JUMP)
      graph_add_block(graph, graph->blocks.items[i]);
}

/* A block of moves goes between its ends if they are neighbours, and otherwise out of the way. */
void resolve_edges(struct allocator *a) {
  struct graph *graph = a->graph;
  size_t count = graph->blocks.count;
  struct block **blocks = arena_copy(graph->arena, graph->blocks.items, count * sizeof(void *));
  struct move *moves = NEW_ARRAY(graph->arena, struct move, REGISTER_COUNT + graph->frame_size);
  ARRAY(struct block *) apart = {0};
  for (size_t i = 0; i < count; i++) {
    for (const struct edge *edge = a->blocks[i].edges; edge; edge = edge->next) {
      struct block *added = resolve_edge(a, edge, blocks[i], moves);
      if (added && edge->from->index + 1 == i && !a->blocks[i].before)
        a->blocks[i].before = added;
      else if (added && goes_round(edge, blocks[i]))
        a->blocks[edge->from->index].after = added;
      else if (added)
        PUSH(graph->arena, apart, added);
    }
  }
  graph->blocks.count = 0;
  for (int cold = 0; cold < 2; cold++) {
    for (size_t i = 0; i < count; i++) {
      if (blocks[i]->cold != cold) continue;
      if (a->blocks[i].before) graph_add_block(graph, a->blocks[i].before);
      blocks[i]->is_loop_head = a->blocks[i].last_back_edge;
      graph_add_block(graph, blocks[i]);
      if (a->blocks[i].after) graph_add_block(graph, a->blocks[i].after);
    }
    FOR_EACH (i, apart) {
      if (apart.items[i]->cold == cold) graph_add_block(graph, apart.items[i]);
    }
  }
  drop_empty_blocks(graph);
}
