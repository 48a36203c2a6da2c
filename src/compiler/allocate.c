/* Allocates registers in one greedy pass forward, and describes each site.
 *
 * A temporary is saved only when a call or a shortage forces it, and is loaded again only when it
 * is used. The frame is set up at the first save or call, so a path that needs none has none.
 *
 * Takes: low IR, laid out, with liveness.  Gives: the same with registers and slots, and with the
 * operands of calls and returns turned into moves. */
#include "compiler/allocator.h"

#include "runtime/stack.h"

enum { HINT_CHAIN_LIMIT = 4 };

static uint64_t bit(int32_t number) { return (uint64_t)1 << number; }

static uint64_t class_registers(const struct allocator *a, uint32_t temporary) {
  if (a->graph->classes.items[temporary] != CLASS_FLOAT)
    return bit((int32_t)a->target->general_count) - 1;
  return (bit((int32_t)a->target->float_count) - 1) << FIRST_FLOAT_REGISTER;
}

void put_in_register(struct allocator *a, uint32_t temporary, int32_t number) {
  INVARIANT(number >= 0);
  struct temporary *t = &a->temporaries[temporary];
  t->at.in_register = t->last.in_register = number;
  a->register_holders[number] = (int32_t)temporary;
  a->free_registers &= ~bit(number);
}

void put_in_slot(struct allocator *a, uint32_t temporary, int32_t slot) {
  while (a->slot_holders.count <= (size_t)slot) PUSH(a->graph->arena, a->slot_holders, NOWHERE);
  uint32_t size = frame_slot(a, slot).index + 1;
  a->temporaries[temporary].at.in_slot = a->temporaries[temporary].last.in_slot = slot;
  INVARIANT(a->slot_holders.items);
  a->slot_holders.items[slot] = (int32_t)temporary;
  if (a->graph->frame_size < size) a->graph->frame_size = size;
}

void leave_register(struct allocator *a, uint32_t temporary) {
  struct location *at = &a->temporaries[temporary].at;
  if (at->in_register != NOWHERE) a->free_registers |= bit(at->in_register);
  at->in_register = NOWHERE;
}

void leave_slot(struct allocator *a, uint32_t temporary) {
  struct location *at = &a->temporaries[temporary].at;
  if (at->in_slot == NOWHERE) return;
  INVARIANT(a->slot_holders.items);
  a->slot_holders.items[at->in_slot] = NOWHERE;
  if ((uint32_t)at->in_slot < a->first_free_slot) a->first_free_slot = (uint32_t)at->in_slot;
  at->in_slot = NOWHERE;
}

static void forget(struct allocator *a, uint32_t temporary) {
  leave_register(a, temporary);
  leave_slot(a, temporary);
}

#define FOR_EACH_REGISTER(number, mask)                                                            \
  for (uint64_t rest_ = (mask), number; rest_ && (number = __builtin_ctzll(rest_), true);          \
       rest_ &= rest_ - 1)

static uint32_t holder(const struct allocator *a, uint64_t number) {
  return (uint32_t)a->register_holders[number];
}

void clear_locations(struct allocator *a) {
  FOR_EACH_REGISTER(number, ~a->free_registers) leave_register(a, holder(a, number));
  FOR_EACH (slot, a->slot_holders) {
    if (a->slot_holders.items[slot] != NOWHERE)
      leave_slot(a, (uint32_t)a->slot_holders.items[slot]);
  }
  a->slot_holders.count = a->first_free_slot = 0;
}

int32_t choose_register(const struct allocator *a, uint32_t temporary,
                        int32_t otherwise_preferred) {
  uint64_t choices = a->free_registers & class_registers(a, temporary) & ~a->locked_registers;
  if (!choices) return NOWHERE;
  int32_t next = (int32_t)temporary;
  for (int i = 0; i < HINT_CHAIN_LIMIT && next != NOWHERE; i++) {
    const struct temporary *t = &a->temporaries[next];
    if (i && t->last.in_register != NOWHERE && choices & bit(t->last.in_register))
      return t->last.in_register;
    if (t->wanted != NOWHERE && choices & bit(t->wanted)) return t->wanted;
    next = t->partner;
  }
  int32_t last = a->temporaries[temporary].last.in_register;
  if (otherwise_preferred != NOWHERE && choices & bit(otherwise_preferred))
    return otherwise_preferred;
  if (last != NOWHERE && choices & bit(last)) return last;
  return 63 - __builtin_clzll(choices);
}

static bool is_free_slot(const struct allocator *a, uint32_t slot) {
  return slot >= a->slot_holders.count || a->slot_holders.items[slot] == NOWHERE;
}

int32_t choose_slot(struct allocator *a, uint32_t temporary) {
  int32_t last = a->temporaries[temporary].last.in_slot;
  if (last != NOWHERE && is_free_slot(a, (uint32_t)last)) return last;
  while (!is_free_slot(a, a->first_free_slot)) a->first_free_slot++;
  if (a->first_free_slot >= LIVE_VALUE_LIMIT) refuse_live_values(a->graph);
  return (int32_t)a->first_free_slot;
}

static void append_move(struct allocator *a, struct operand to, struct operand from) {
  append(a->graph, a->block, OP_MOVE, to, 1, &from);
}

static void need_frame(struct allocator *a) {
  if (!a->has_frame) append(a->graph, a->block, OP_ENTER_FRAME, NO_OPERAND, 0, NULL);
  a->has_frame = true;
}

static void save(struct allocator *a, uint32_t temporary) {
  const struct location *at = &a->temporaries[temporary].at;
  if (at->in_slot != NOWHERE) return;
  need_frame(a);
  put_in_slot(a, temporary, choose_slot(a, temporary));
  append_move(a, frame_slot(a, at->in_slot), register_operand(at->in_register));
}

/* Evicts what was used longest ago, and for choice what needs no store. */
static int32_t claim_register(struct allocator *a, uint32_t temporary, int32_t preferred) {
  int32_t chosen = choose_register(a, temporary, preferred);
  if (chosen != NOWHERE) return chosen;
  int64_t best = INT64_MAX;
  FOR_EACH_REGISTER(number, class_registers(a, temporary) & ~a->locked_registers) {
    const struct temporary *t = &a->temporaries[holder(a, number)];
    int64_t cost = (int64_t)t->used_at + (t->at.in_slot == NOWHERE ? 8 : 0);
    if (cost >= best) continue;
    best = cost;
    chosen = (int32_t)number;
  }
  INVARIANT(chosen != NOWHERE); /* no instruction locks every register */
  save(a, holder(a, (uint64_t)chosen));
  leave_register(a, holder(a, (uint64_t)chosen));
  return chosen;
}

/* Where an operand is now. */
static struct operand located(const struct allocator *a, struct operand operand) {
  if (!is_temporary(operand)) return operand;
  struct operand result = best_operand(a, a->temporaries[operand.index].at);
  result.is_float = operand.is_float;
  result.dies = operand.dies;
  return result;
}

/* Brings an operand into a register, which stays locked until the instruction is done. */
static void load(struct allocator *a, struct operand operand) {
  if (!is_temporary(operand)) return;
  struct temporary *t = &a->temporaries[operand.index];
  if (t->at.in_register == NOWHERE) {
    put_in_register(a, operand.index, claim_register(a, operand.index, NOWHERE));
    append_move(a, register_operand(t->at.in_register), frame_slot(a, t->at.in_slot));
  }
  t->used_at = a->clock;
  a->locked_registers |= bit(t->at.in_register);
}

static void forget_dying(struct allocator *a, const struct instruction *instruction) {
  for (uint32_t i = 0; i < instruction->count; i++)
    if (is_temporary(instruction->operands[i]) && instruction->operands[i].dies)
      forget(a, instruction->operands[i].index);
}

static struct operand define(struct allocator *a, struct operand result, int32_t number) {
  forget(a, result.index);
  a->temporaries[result.index].used_at = a->clock;
  if (!result.dies) put_in_register(a, result.index, number);
  return register_operand(number);
}

static bool holds_value(const struct allocator *a, int32_t temporary) {
  return temporary != NOWHERE && a->graph->classes.items[temporary] == CLASS_VALUE;
}

static void list_live_values(struct allocator *a, const struct instruction *instruction,
                             struct site *site) {
  FOR_EACH_REGISTER(number, ~a->free_registers) {
    if (holds_value(a, a->register_holders[number]))
      site->live_registers |= (uint32_t)bit((int32_t)number);
  }
  site->live_slots = instruction->parked;
  uint64_t bits = 0;
  FOR_EACH (i, a->slot_holders) {
    uint32_t slot = frame_slot(a, (int32_t)i).index;
    if (holds_value(a, a->slot_holders.items[i])) bits |= bit((int32_t)(slot % SLOTS_PER_WORD));
    if ((slot + 1) % SLOTS_PER_WORD && i + 1 < a->slot_holders.count) continue;
    site->live_slots =
        slot_set_change(&a->unit->arena, site->live_slots, slot / SLOTS_PER_WORD, bits, 0);
    bits = 0;
  }
}

static void locate_trail(const struct allocator *a, struct site *site) {
  if (!is_temporary(a->graph->trail)) return;
  struct location at = a->temporaries[a->graph->trail.index].at;
  site->trail_location = at.in_slot != NOWHERE ? TRAIL_IN_SLOT : TRAIL_IN_REGISTER;
  site->trail = at.in_slot != NOWHERE ? frame_slot(a, at.in_slot).index : (uint32_t)at.in_register;
}

static struct site *describe_site(struct allocator *a, const struct instruction *instruction,
                                  struct site *site) {
  site->unit = a->unit;
  site->place = instruction->place;
  locate_trail(a, site);
  if (a->has_frame) PUSH(a->graph->arena, a->framed_sites, site);
  return site;
}

static struct site *make_site(struct allocator *a, const struct instruction *instruction) {
  return describe_site(a, instruction, NEW(&a->unit->arena, struct site));
}

static const char *operation_name(const struct primitive *primitive) {
  return primitive->flags & P_NAMELESS ? NULL : primitive_spelling(primitive);
}

static struct site *make_failure(struct allocator *a, const struct instruction *instruction) {
  uint32_t count = instruction->count - FAILURE_OPERANDS;
  struct failure *failure =
      arena_allocate(&a->unit->arena, sizeof *failure + count * sizeof(struct operand));
  failure->primitive = instruction->primitive;
  failure->count = count;
  for (uint32_t i = 0; i < count; i++)
    failure->operands[i] = located(a, instruction->operands[FAILURE_OPERANDS + i]);
  failure->site.operation = operation_name(instruction->primitive);
  return describe_site(a, instruction, &failure->site);
}

static struct instruction *append_copy(struct allocator *a, const struct instruction *instruction) {
  PUSH(a->graph->arena, a->block->instructions, *instruction);
  LAST(a->block->instructions).has_frame = a->has_frame;
  return &LAST(a->block->instructions);
}

/* A move of a value that is not used again is only a change of name. */
static void allocate_move(struct allocator *a, const struct instruction *move) {
  struct operand from = move->operands[0], to = move->result;
  if (same_operand(from, to)) return;
  forget(a, to.index);
  if (is_temporary(from) && from.dies) {
    struct location at = a->temporaries[from.index].at;
    forget(a, from.index);
    if (at.in_register != NOWHERE) put_in_register(a, to.index, at.in_register);
    if (at.in_slot != NOWHERE) put_in_slot(a, to.index, at.in_slot);
    a->temporaries[to.index].used_at = a->temporaries[from.index].used_at;
    return;
  }
  int32_t number = claim_register(a, to.index, NOWHERE);
  struct operand source = located(a, from);
  append_move(a, define(a, to, number), source);
}

static void allocate_save(struct allocator *a, const struct instruction *instruction) {
  load(a, instruction->operands[0]);
  need_frame(a);
  append_move(a, slot_operand(instruction->offset), located(a, instruction->operands[0]));
  forget_dying(a, instruction);
}

static void allocate_restore(struct allocator *a, const struct instruction *instruction) {
  int32_t number = claim_register(a, instruction->result.index, NOWHERE);
  append_move(a, define(a, instruction->result, number), slot_operand(instruction->offset));
}

static void append_instance_access(struct allocator *a, enum operation operation, int32_t offset,
                                   struct operand operand) {
  if (operation == OP_STORE)
    append(a->graph, a->block, OP_STORE, NO_OPERAND, OPERANDS(NO_OPERAND, NO_OPERAND, operand));
  else
    append(a->graph, a->block, OP_LOAD, operand, OPERANDS(NO_OPERAND, NO_OPERAND));
  LAST(a->block->instructions).offset = offset;
}

/* The register that an operand of a call or a return goes in, or NOWHERE. */
static int32_t convention_register(const struct allocator *a, const struct instruction *instruction,
                                   uint32_t index) {
  const int32_t fixed[] = {CLOSURE_REGISTER, a->trail_register, COUNT_REGISTER};
  switch (instruction->operation) {
  case OP_RETURN: return RESULT_REGISTER;
  case OP_CALL_LEAF: return FIRST_LEAF_REGISTER + (int32_t)index;
  case OP_CALL:
  case OP_TAIL_CALL:
    if (index < CALL_ARGUMENTS) return fixed[index];
    if (index >= CALL_ARGUMENTS + ARGUMENT_REGISTERS) return NOWHERE;
    return (int32_t)index - CALL_ARGUMENTS +
           (instruction->operands[index].is_float ? FIRST_FLOAT_REGISTER : 0);
  default: return NOWHERE;
  }
}

enum { REGISTER_OPERAND_LIMIT = CALL_ARGUMENTS + ARGUMENT_REGISTERS };

static size_t plan_moves(const struct allocator *a, const struct instruction *instruction,
                         struct move *moves) {
  size_t count = 0;
  for (uint32_t i = 0; i < instruction->count && i < REGISTER_OPERAND_LIMIT; i++)
    if (instruction->operands[i].kind != OPERAND_NONE)
      moves[count++] = (struct move){register_operand(convention_register(a, instruction, i)),
                                     located(a, instruction->operands[i])};
  return count;
}

static uint64_t dying_registers(const struct allocator *a, const struct instruction *instruction) {
  uint64_t dying = 0;
  for (uint32_t i = 0; i < instruction->count; i++) {
    struct operand operand = located(a, instruction->operands[i]);
    if (operand.kind == OPERAND_REGISTER && operand.dies) dying |= bit((int32_t)operand.index);
  }
  return dying;
}

/* Sites need the old trail up to the jump, so any earlier it would take a second register. */
static void append_hop(struct allocator *a, const struct instruction *call) {
  struct operand trail = register_operand(a->trail_register);
  append(a->graph, a->block, call->replaces_hop ? OP_REPLACE_HOP : OP_ADD_HOP, trail,
         OPERANDS(trail, immediate(call->hop_code)));
}

/* A call, a tail call or a return. */
static void allocate_transfer(struct allocator *a, const struct instruction *instruction) {
  for (uint32_t i = REGISTER_OPERAND_LIMIT; i < instruction->count; i++) {
    load(a, instruction->operands[i]);
    append_instance_access(a, OP_STORE, argument_offset(i - CALL_ARGUMENTS),
                           located(a, instruction->operands[i]));
    a->locked_registers = 0;
  }
  bool returns_here = instruction->operation == OP_CALL;
  if (returns_here) {
    need_frame(a);
    FOR_EACH_REGISTER(number, ~a->free_registers & ~dying_registers(a, instruction))
    save(a, holder(a, number));
  }
  struct move moves[REGISTER_OPERAND_LIMIT];
  append_parallel_move(a->graph, a->block, moves, plan_moves(a, instruction, moves));
  if (instruction->hop_code) append_hop(a, instruction);
  if (!returns_here && a->has_frame)
    append(a->graph, a->block, OP_LEAVE_FRAME, NO_OPERAND, 0, NULL);
  forget_dying(a, instruction);
  FOR_EACH_REGISTER(number, ~a->free_registers) leave_register(a, holder(a, number));

  struct instruction *copy = append_copy(a, instruction);
  copy->count = 0;
  for (uint32_t i = 0; i < instruction->count && i < REGISTER_OPERAND_LIMIT; i++)
    if (instruction->operands[i].kind != OPERAND_NONE)
      copy->passed |= bit(convention_register(a, instruction, i));
  if (!returns_here) return;
  copy->site = make_site(a, instruction);
  list_live_values(a, instruction, copy->site);
  locate_variables(a, copy->site, 0);
  copy->result = define(a, instruction->result, RESULT_REGISTER);
}

static int32_t saved_register_index(uint64_t number) { return REGISTER_COUNT + (int32_t)number; }

static int32_t saved_register_offset(uint64_t number) {
  return (int32_t)offsetof(instance, registers) + saved_register_index(number) * WORD_SIZE;
}

/* A leaf never collects, so the registers that it would destroy wait in the instance and no frame
 * is needed. The trail always waits there, in case the leaf raises, and so do any variables that
 * the site lists. Those stores are all that `keeps_variables` adds to the code. */
static void allocate_leaf_call(struct allocator *a, const struct instruction *instruction) {
  a->locked_registers = 0;
  if (!(a->free_registers & class_registers(a, instruction->result.index)))
    claim_register(a, instruction->result.index, NOWHERE);
  struct move moves[REGISTER_OPERAND_LIMIT];
  size_t move_count = plan_moves(a, instruction, moves);
  struct site *site = make_site(a, instruction);
  site->operation = operation_name(instruction->primitive);
  uint64_t listed = locate_variables(a, site, REGISTER_COUNT);
  forget_dying(a, instruction);

  uint64_t restored = 0;
  FOR_EACH_REGISTER(number, ~a->free_registers & ~a->target->preserved_by_leaves) {
    if (a->temporaries[holder(a, number)].at.in_slot == NOWHERE)
      restored |= bit((int32_t)number);
    else
      leave_register(a, holder(a, number));
  }
  uint64_t saved = restored | listed;
  if (site->trail_location == TRAIL_IN_REGISTER) {
    saved |= bit((int32_t)site->trail);
    site->trail = (uint64_t)saved_register_index(site->trail);
  }
  FOR_EACH_REGISTER(number, saved)
  append_instance_access(a, OP_STORE, saved_register_offset(number),
                         register_operand((int32_t)number));
  append_parallel_move(a->graph, a->block, moves, move_count);

  struct instruction *copy = append_copy(a, instruction);
  copy->count = 0;
  copy->site = site;
  copy->result =
      define(a, instruction->result, choose_register(a, instruction->result.index, NOWHERE));
  FOR_EACH_REGISTER(number, restored)
  append_instance_access(a, OP_LOAD, saved_register_offset(number),
                         register_operand((int32_t)number));
}

/* An instruction that can fail leaves its operands intact when it does. So its result may take the
 * register of one that is dead where it succeeds. */
static void release_operands(struct allocator *a, const struct instruction *instruction,
                             const struct operand *operands, uint32_t count) {
  bool can_fail =
      a->block->successors[1] && operation_properties(instruction->operation) & ENDS_BLOCK;
  for (uint32_t i = 0; i < count; i++) {
    if (!is_temporary(operands[i])) continue;
    if (operands[i].dies || (can_fail && !is_live_at(a->block->successors[0], operands[i].index))) {
      int32_t number = a->temporaries[operands[i].index].at.in_register;
      if (number != NOWHERE) a->locked_registers &= ~bit(number);
      forget(a, operands[i].index);
    }
  }
}

static void allocate_plain(struct allocator *a, const struct instruction *instruction) {
  enum operation operation = instruction->operation;
  unsigned properties = operation_properties(operation);
  bool fails = operation == OP_CHECK || operation == OP_FAIL;
  uint32_t count = fails ? FAILURE_OPERANDS : instruction->count;
  for (uint32_t i = 0; i < count; i++) {
    struct operand operand = located(a, instruction->operands[i]);
    if (operand.kind == OPERAND_REGISTER) a->locked_registers |= bit((int32_t)operand.index);
  }
  for (uint32_t i = 0; i < count; i++) load(a, instruction->operands[i]);
  /* Any eviction comes before the site or the failing edge is described. */
  bool has_result = is_temporary(instruction->result);
  if (has_result && !((a->free_registers | dying_registers(a, instruction)) &
                      class_registers(a, instruction->result.index)))
    claim_register(a, instruction->result.index, NOWHERE);

  /* So that the frame of a preempted thread has its call records. */
  if (is_poll(operation) && is_temporary(a->graph->trail) &&
      holds_value(a, (int32_t)a->graph->trail.index))
    save(a, a->graph->trail.index);

  struct instruction copy = *instruction;
  copy.count = count;
  copy.operands = NEW_ARRAY(a->graph->arena, struct operand, count);
  for (uint32_t i = 0; i < count; i++) copy.operands[i] = located(a, instruction->operands[i]);
  if (properties & HAS_SITE)
    copy.site = fails ? make_failure(a, instruction) : make_site(a, instruction);
  if (fails || is_poll(operation)) locate_variables(a, copy.site, 0);
  if (is_poll(operation)) {
    list_live_values(a, instruction, copy.site);
    copy.passed = ~a->free_registers;
  }
  if (properties & ENDS_BLOCK && a->block->successors[1]) record_edge(a, 1);

  if (has_result || !(properties & ENDS_BLOCK))
    release_operands(a, instruction, instruction->operands, instruction->count);
  if (has_result) {
    int32_t first = count && copy.operands[0].kind == OPERAND_REGISTER
                        ? (int32_t)copy.operands[0].index
                        : NOWHERE;
    copy.result =
        define(a, instruction->result, choose_register(a, instruction->result.index, first));
  }
  append_copy(a, &copy);
  if (properties & ENDS_BLOCK && a->block->successors[0]) record_edge(a, 0);
}

static void allocate_instruction(struct allocator *a, const struct instruction *instruction) {
  a->clock++;
  switch (instruction->operation) {
  case OP_PARAMETER: define(a, instruction->result, instruction->offset); break;
  case OP_SAVE: allocate_save(a, instruction); break;
  case OP_RESTORE: allocate_restore(a, instruction); break;
  case OP_MOVE: allocate_move(a, instruction); break;
  case OP_CALL_LEAF: allocate_leaf_call(a, instruction); break;
  case OP_CALL:
  case OP_TAIL_CALL:
  case OP_RETURN: allocate_transfer(a, instruction); break;
  default: allocate_plain(a, instruction);
  }
  a->locked_registers = 0;
}

static void allocate_with_spots(struct allocator *a, const struct instruction *instruction) {
  struct spot before = {{.unit = a->unit}, a->has_frame};
  locate_trail(a, &before.site);
  size_t first = a->block->instructions.count;
  allocate_instruction(a, instruction);
  mark_spots(a, instruction, first, before);
}

/* The new instructions are gathered in an array that all blocks share, and then take the place of
 * the old ones if they fit. */
static void allocate_block(struct allocator *a, struct block *block) {
  struct instructions old = block->instructions;
  const struct instruction *instructions = old.items;
  size_t count = old.count;
  block->instructions = a->gathered;
  a->block = block;
  bool marks_spots = a->graph->arena->rt->options.marks_spots;
  if (marks_spots) start_spots(a, &old);
  for (const struct instruction *next = instructions; next < instructions + count; next++) {
    if (marks_spots)
      allocate_with_spots(a, next);
    else
      allocate_instruction(a, next);
  }
  struct instructions made = block->instructions;
  a->gathered = (struct instructions){made.items, 0, made.capacity};
  if (made.count > old.capacity) {
    old.capacity = made.count;
    old.items = NEW_ARRAY(a->graph->arena, struct instruction, made.count);
  }
  block->instructions = (struct instructions){old.items, made.count, old.capacity};
  FOR_EACH (i, made) old.items[i] = made.items[i];
}

/* Blocks are visited backward, so the hint that stays is from the first hot use. */
static void find_hints(struct allocator *a, const struct block *block) {
  for (size_t i = block->instructions.count; i--;) {
    const struct instruction *instruction = &block->instructions.items[i];
    a->blocks[block->index].leads_to_call |= instruction->operation == OP_CALL;
    for (uint32_t k = 0; k < instruction->count; k++) {
      struct operand operand = instruction->operands[k];
      if (!is_temporary(operand) || !operand.dies) continue;
      struct temporary *t = &a->temporaries[operand.index];
      if (instruction->operation == OP_MOVE) t->partner = (int32_t)instruction->result.index;
      if (convention_register(a, instruction, k) != NOWHERE && !block->cold)
        t->wanted = convention_register(a, instruction, k);
    }
  }
  for (size_t s = 0; s < 2 && block->successors[s]; s++) {
    if (!block->successors[s]->cold)
      a->blocks[block->index].leads_to_call |= a->blocks[block->successors[s]->index].leads_to_call;
    uint32_t *last = &a->blocks[block->successors[s]->index].last_back_edge;
    if (block->successors[s]->index <= block->index && block->successors[s]->cold == block->cold &&
        !*last)
      *last = block->index + 1;
  }
}

void allocate_registers(struct graph *graph, const struct target *target, struct unit *unit) {
  struct allocator a = {
      .graph = graph, .target = target, .unit = unit, .free_registers = UINT64_MAX};
  a.trail_register = (int32_t)trail_register(graph->arena->rt, target);
  a.temporaries = NEW_ARRAY(graph->arena, struct temporary, graph->classes.count);
  a.blocks = NEW_ARRAY(graph->arena, struct block_allocation, graph->blocks.count);
  graph->frame_size = graph->parked_count;
  const struct location nowhere = {NOWHERE, NOWHERE};
  FOR_EACH (i, graph->classes) {
    a.temporaries[i] =
        (struct temporary){.at = nowhere, .last = nowhere, .wanted = NOWHERE, .partner = NOWHERE};
  }
  for (size_t i = graph->blocks.count; i--;) find_hints(&a, graph->blocks.items[i]);
  FOR_EACH (i, graph->blocks) {
    if (i) enter_block(&a, graph->blocks.items[i]);
    allocate_block(&a, graph->blocks.items[i]);
  }
  resolve_edges(&a);
  FOR_EACH (i, a.framed_sites) a.framed_sites.items[i]->frame_size = graph->frame_size;
}
