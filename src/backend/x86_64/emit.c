/* Generates machine code for a version: its blocks, then their detours, then its constants.
 *
 * Takes: low IR with registers.  Gives: code that is ready to run. */
#include "backend/x86_64/emitter.h"

enum { ENTRY_OFFSET = 16, LOOP_ALIGNMENT = 16 };

label add_detour(struct emitter *e, enum condition_code condition,
                 const struct instruction *instruction,
                 void (*write)(struct emitter *, const struct detour *)) {
  struct detour detour = {write, instruction, e->block, new_label(e->a), 0, 0};
  detour.resume = new_label(e->a);
  put_jump(e->a, condition, detour.start);
  PUSH(e->a->arena, e->detours, detour);
  return detour.resume;
}

void note_spot(struct emitter *e, const struct instruction *instruction, size_t pushed) {
  if (!e->graph->spots.count || !e->a->bytes) return;
  uint32_t number = instruction ? instruction->spot : 0;
  struct spot_range range = {e->a->origin + e->a->size,
                             number ? e->graph->spots.items[number - 1] : NULL, pushed};
  if (!e->spots.count || LAST(e->spots).spot != range.spot || LAST(e->spots).pushed != pushed)
    PUSH(e->a->arena, e->spots, range);
}

static void note_site(struct emitter *e, const struct instruction *instruction) {
  if (e->a->bytes) *site_entry(native_of(e->rt), e->a->origin + e->a->size) = instruction->site;
}

void call_stub(struct emitter *e, const void *stub, const struct instruction *instruction) {
  put_transfer(e->a, X86_CALL, stub);
  note_site(e, instruction);
}

static void write_failure(struct emitter *e, const struct detour *detour) {
  call_stub(e, e->stubs->fail, detour->instruction);
}

static void write_attention(struct emitter *e, const struct detour *detour) {
  call_stub(e, e->stubs->attend, detour->instruction);
  put_jump(e->a, CC_ALWAYS, detour->resume);
}

static void write_link(struct emitter *e, const struct detour *detour) {
  struct link *link = NULL;
  if (e->a->bytes) {
    link = NEW(&version_procedure(e->version)->unit->arena, struct link);
    *link = (struct link){detour->instruction->version, e->a->origin + detour->resume_offset};
  }
  put_constant(e->a, RAX, link ? (int64_t)(uintptr_t)link : INT64_MAX);
  put_transfer(e->a, X86_JUMP, e->stubs->link);
}

static void emit_call(struct emitter *e, const struct instruction *call) {
  bool tail = call->operation == OP_TAIL_CALL;
  int opcode = tail ? X86_JUMP : X86_CALL;
  if (!call->version) {
    put_indirect(e->a, tail ? INDIRECT_JUMP : INDIRECT_CALL,
                 at(machine_register(CLOSURE_REGISTER), -TAG_CLOSURE));
  } else if (call->version == e->version) {
    put_transfer_to_label(e->a, opcode, 0);
  } else if (call->version->code) {
    put_transfer(e->a, opcode, call->version->code);
  } else {
    label start = new_label(e->a);
    put_transfer_to_label(e->a, opcode, start);
    PUSH(e->a->arena, e->detours,
         (struct detour){write_link, call, e->block, start, 0, e->a->size});
  }
  if (!tail) note_site(e, call);
}

static void call_leaf(struct emitter *e, const struct instruction *call) {
  put_constant(e->a, RAX, (int64_t)(uintptr_t)call->primitive->leaf);
  call_stub(e, e->stubs->call_leaf, call);
}

static void write_leaf_call(struct emitter *e, const struct detour *detour) {
  call_leaf(e, detour->instruction);
  put_jump(e->a, CC_ALWAYS, detour->resume);
}

static void emit_leaf_call(struct emitter *e, const struct instruction *call) {
  frame_mover *move = find_frame_mover(call);
  if (move) {
    struct detour other = {write_leaf_call, call, e->block, new_label(e->a), 0, 0};
    other.resume = new_label(e->a);
    move(e->a, other.start);
    bind_label(e->a, other.resume);
    PUSH(e->a->arena, e->detours, other);
  } else {
    call_leaf(e, call);
  }
  put_move(e->a, register_of(call->result), RAX);
  if (call->primitive->flags & P_REDIRECTS) e->returns_elsewhere = true;
}

static enum condition_code emit_tag_test(struct emitter *e, const struct instruction *test) {
  int reg = general_operand(e, test->operands[0]);
  int64_t tag = test->operands[1].bits;
  if (tag && test->offset != UINT8_MAX) put_instruction(e->a, X86_LEA_32, RAX, at(reg, -tag));
  begin_fused_pair(e->a);
  if (test->offset == UINT8_MAX) {
    put_instruction(e->a, X86_ARITHMETIC_BYTE, ALU_CMP, in_register(reg));
    put_bytes(e->a, (uint64_t)tag, 1);
  } else {
    if (tag)
      put_bytes(e->a, X86_TEST_AL, 1);
    else
      put_instruction(e->a, X86_TEST_BYTE, 0, in_register(reg));
    put_bytes(e->a, (uint64_t)test->offset, 1);
  }
  return test->comparison == IF_TAGGED ? CC_EQUAL : CC_NOT_EQUAL;
}

static bool is_integer_comparison(const struct instruction *test) {
  return (test->operation == OP_BRANCH || test->operation == OP_CHECK) &&
         test->comparison < IF_TAGGED;
}

static bool is_small(struct operand operand) {
  return !is_immediate(operand) || fits_32_bits(operand.bits);
}

/* Whether the only use of a load is the comparison after it, which can then read memory itself. */
static bool folds_into(const struct instruction *load, const struct instruction *test) {
  if (load->operation != OP_LOAD || load->size != WORD_SIZE || !is_integer_comparison(test))
    return false;
  size_t which = same_operand(test->operands[1], load->result);
  if (!same_operand(test->operands[which], load->result) || !test->operands[which].dies ||
      same_operand(test->operands[!which], load->result) || !is_small(test->operands[!which]))
    return false;
  const struct failure *failure = (const struct failure *)test->site;
  for (uint32_t i = 0; failure && i < failure->count; i++)
    if (same_operand(failure->operands[i], load->result)) return false;
  return true;
}

/* Gives the condition code under which it holds. `load`, unless NULL, is folded into it. */
static enum condition_code emit_comparison(struct emitter *e, const struct instruction *test,
                                           const struct instruction *load) {
  static const uint8_t codes[][2] = {{CC_EQUAL, CC_EQUAL},  {CC_NOT_EQUAL, CC_NOT_EQUAL},
                                     {CC_LESS, CC_GREATER}, {CC_NOT_LESS, CC_NOT_GREATER},
                                     {CC_GREATER, CC_LESS}, {CC_NOT_GREATER, CC_NOT_LESS},
                                     {CC_BELOW, CC_ABOVE},  {CC_NOT_BELOW, CC_NOT_ABOVE}};
  if (test->comparison == IF_TAGGED || test->comparison == IF_NOT_TAGGED)
    return emit_tag_test(e, test);
  if (test->comparison >= IF_FLOAT_EQUAL) {
    int second = float_in_register(e, test->operands[1]);
    put_instruction(e->a, X86_UCOMISD, second, float_operand(e, test->operands[0]));
    if (test->comparison != IF_FLOAT_EQUAL)
      return test->comparison == IF_FLOAT_LESS ? CC_ABOVE : CC_NOT_BELOW;
    put_jump(e->a, CC_PARITY, successor_label(e->block, 1));
    return CC_EQUAL;
  }
  size_t swapped = load ? same_operand(test->operands[1], load->result)
                        : is_immediate(test->operands[0]) && !is_immediate(test->operands[1]);
  struct operand second = test->operands[!swapped];
  machine_operand first =
      load ? address_of(load) : in_register(general_operand(e, test->operands[swapped]));
  if (!is_small(second)) general_operand(e, second);
  begin_fused_pair(e->a);
  if (is_immediate(second) && !second.bits && !load)
    put_instruction(e->a, X86_TEST, first.base, first);
  else if (is_immediate(second) && is_small(second))
    put_arithmetic_immediate(e->a, ALU_CMP, first, second.bits);
  else
    put_instruction(e->a, X86_COMPARE_WITH_REGISTER,
                    is_immediate(second) ? RAX : register_of(second), first);
  return codes[test->comparison][swapped];
}

static bool falls_through(const struct emitter *e, size_t successor) {
  return successor_label(e->block, successor) == e->block->index + 1;
}

static void go_to_successor(struct emitter *e, size_t successor) {
  if (!falls_through(e, successor)) put_jump(e->a, CC_ALWAYS, successor_label(e->block, successor));
}

static void emit_test(struct emitter *e, const struct instruction *test,
                      const struct instruction *load) {
  enum condition_code holds = emit_comparison(e, test, load);
  if (test->operation == OP_CHECK) {
    add_detour(e, holds ^ 1, test, write_failure);
    return;
  }
  size_t taken = falls_through(e, 0) || (!falls_through(e, 1) && e->block->successors[1]->cold);
  put_jump(e->a, holds ^ taken, successor_label(e->block, taken));
  go_to_successor(e, !taken);
}

static bool site_reads(const struct site *site, uint32_t number) {
  if (site->trail_location == TRAIL_IN_REGISTER && site->trail == number) return true;
  return number < REGISTER_LIMIT && site->live_registers >> number & 1;
}

/* Whether the moves from a poll to `end` can be made before it, and again after it. */
static bool moves_are_repeatable(const struct instruction *poll, const struct instruction *end) {
  for (const struct instruction *move = poll + 1; move < end; move++) {
    if (move->result.kind != OPERAND_REGISTER || site_reads(poll->site, move->result.index))
      return false;
    for (const struct instruction *other = poll + 1; other < end; other++)
      if (same_operand(other->operands[0], move->result)) return false;
  }
  return true;
}

static void emit_moves(struct emitter *e, const struct instruction *first,
                       const struct instruction *end) {
  for (const struct instruction *move = first; move < end; move++) emit_data_instruction(e, move);
}

/* At the end of a loop the poll's own branch goes round again, so the moves that set up the next
 * turn come before it. A collection may change their sources. Gives the instructions it took. */
static size_t emit_poll(struct emitter *e, const struct instruction *poll) {
  const struct instruction *end = poll + 1;
  while (end->operation == OP_MOVE) end++;
  bool ends_loop =
      end->operation == OP_JUMP && !falls_through(e, 0) && moves_are_repeatable(poll, end);
  if (ends_loop) emit_moves(e, poll + 1, end);
  begin_fused_pair(e->a);
  put_arithmetic(e->a, ALU_CMP, HEAP_TOP, INSTANCE_FIELD(heap_check));
  if (!ends_loop) {
    bind_label(e->a, add_detour(e, CC_NOT_BELOW, poll, write_attention));
    return 1;
  }
  put_jump(e->a, CC_BELOW, successor_label(e->block, 0));
  call_stub(e, e->stubs->attend, poll);
  emit_moves(e, poll + 1, end);
  go_to_successor(e, 0);
  return (size_t)(end - poll) + 1;
}

static void adjust_stack(struct emitter *e, enum arithmetic operation) {
  if (e->graph->frame_size)
    put_arithmetic_immediate(e->a, operation, in_register(RSP),
                             (int64_t)e->graph->frame_size * WORD_SIZE);
}

/* The processor would be sure to mispredict a return to another continuation, but may learn a jump.
 */
static void emit_return(struct emitter *e) {
  if (e->returns_elsewhere) {
    put_stack_operation(e->a, X86_POP, RAX);
    put_indirect(e->a, INDIRECT_JUMP, in_register(RAX));
  } else {
    put_return(e->a);
  }
}

/* Gives the number of instructions that it took. */
static size_t emit_instruction(struct emitter *e, const struct instruction *instruction) {
  switch (instruction->operation) {
  case OP_POLL: return emit_poll(e, instruction);
  case OP_CHECK_STACK:
    begin_fused_pair(e->a);
    put_arithmetic(e->a, ALU_CMP, RSP, INSTANCE_FIELD(stack_check));
    bind_label(e->a, add_detour(e, CC_BELOW, instruction, write_attention));
    break;
  case OP_TRY_STACK:
    begin_fused_pair(e->a);
    put_arithmetic(e->a, ALU_CMP, RSP, INSTANCE_FIELD(shallow_check));
    put_jump(e->a, CC_BELOW, successor_label(e->block, 1));
    go_to_successor(e, 0);
    break;
  case OP_CALL_LEAF: emit_leaf_call(e, instruction); break;
  case OP_CALL:
  case OP_TAIL_CALL: emit_call(e, instruction); break;
  case OP_RETURN_SLOT:
    put_instruction(e->a, X86_LEA, register_of(instruction->result),
                    at(RSP, (int64_t)return_slot(e->graph, instruction) * WORD_SIZE));
    break;
  case OP_ENTER_FRAME: adjust_stack(e, ALU_SUB); break;
  case OP_LEAVE_FRAME: adjust_stack(e, ALU_ADD); break;
  case OP_RETURN: emit_return(e); break;
  case OP_JUMP: go_to_successor(e, 0); break;
  case OP_CHECK:
  case OP_BRANCH: emit_test(e, instruction, NULL); break;
  case OP_FAIL: call_stub(e, e->stubs->fail, instruction); break;
  default:
    if (instruction->operation == OP_LOAD && folds_into(instruction, instruction + 1)) {
      emit_test(e, instruction + 1, instruction);
      return 2;
    }
    emit_data_instruction(e, instruction);
    if (operation_properties(instruction->operation) & ENDS_BLOCK) go_to_successor(e, 0);
  }
  return 1;
}

static void assemble_version(struct assembler *a, void *context) {
  struct emitter *e = context;
  e->a = a;
  e->detours.count = e->constants.count = e->spots.count = 0;
  e->returns_elsewhere = false;
  FOR_EACH (i, e->graph->blocks) new_label(a);
  put_bytes(a, 0, ENTRY_OFFSET - WORD_SIZE);
  put_bytes(a, (uintptr_t)version_procedure(e->version), WORD_SIZE);
  FOR_EACH (b, e->graph->blocks) {
    const struct block *block = e->block = e->graph->blocks.items[b];
    if (block->is_loop_head && !block->cold && b) align_code(a, LOOP_ALIGNMENT);
    bind_label(a, (label)b);
    a->pads_branches = !block->cold && native_of(e->rt)->pads_branches;
    for (size_t i = 0; i < block->instructions.count;) {
      if (e->listing) list_instruction(e, &block->instructions.items[i], block->cold);
      note_spot(e, &block->instructions.items[i], 0);
      i += emit_instruction(e, &block->instructions.items[i]);
    }
  }
  a->pads_branches = false;
  note_spot(e, NULL, 0);
  FOR_EACH (i, e->detours) {
    bind_label(a, e->detours.items[i].start);
    e->block = NULL;
    if (e->listing) list_instruction(e, e->detours.items[i].instruction, true);
    e->detours.items[i].write(e, &e->detours.items[i]);
    note_spot(e, NULL, 0);
  }
  if (e->listing) list_end(e);
  for (size_t size = VECTOR_SIZE; size >= WORD_SIZE && e->constants.count; size /= 2) {
    align_code(a, size);
    FOR_EACH (i, e->constants) {
      const struct code_constant *constant = &e->constants.items[i];
      if (size != (constant->high_bits ? VECTOR_SIZE : WORD_SIZE)) continue;
      bind_label(a, constant->at);
      put_bytes(a, (uint64_t)constant->bits, WORD_SIZE);
      put_bytes(a, constant->high_bits, size - WORD_SIZE);
    }
  }
}

const void *emit_code(struct emitter *e) {
  const struct procedure *procedure = version_procedure(e->version);
  const char *name =
      is_symbol(procedure->info->name) ? symbol_name(procedure->info->name) : "lambda";
  e->stubs = &native_of(e->rt)->stubs;
  const uint8_t *code = install_code(e->rt, procedure->unit, name, assemble_version, e);
  if (e->spots.count) keep_spots(e->rt, procedure->unit, e->spots.items, e->spots.count);
  return code + ENTRY_OFFSET;
}

const void *emit_version(instance *rt, struct version *version, const struct graph *graph) {
  return emit_code(&(struct emitter){.rt = rt, .version = version, .graph = graph});
}
