/* x86-64: the code for moves, memory and arithmetic. A result may share a register with an operand.
 */
#include "backend/x86_64/operands.h"

#include "runtime/trail.h"

static bool is_register(struct operand operand, int number) {
  return operand.kind == OPERAND_REGISTER && register_of(operand) == number;
}

machine_operand place_of(struct emitter *e, struct operand operand) {
  if (is_immediate(operand)) return at_label(constant_label(e, operand.bits, 0));
  if (operand.kind == OPERAND_SLOT) return at(RSP, (int64_t)operand.index * WORD_SIZE);
  if (operand.kind == OPERAND_REGISTER) return in_register(register_of(operand));
  machine_operand memory = at(register_of(operand), operand.bits);
  if (operand.added) memory.index = machine_register(operand.added - 1U);
  return memory;
}

void load_general(struct emitter *e, int to, struct operand from) {
  if (is_immediate(from))
    put_constant(e->a, to, from.bits);
  else if (is_float_register(from))
    put_instruction(e->a, X86_MOVQ_FROM_XMM, register_of(from), in_register(to));
  else if (!is_register(from, to))
    put_instruction(e->a, X86_LOAD, to, place_of(e, from));
}

int general_operand(struct emitter *e, struct operand operand) {
  if (!is_immediate(operand)) return register_of(operand);
  put_constant(e->a, RAX, operand.bits);
  return RAX;
}

static void load_float(struct emitter *e, int to, struct operand from) {
  if (is_immediate(from) && !from.bits)
    put_instruction(e->a, X86_XORPS, to, in_register(to));
  else if (from.kind != OPERAND_REGISTER)
    put_instruction(e->a, X86_LOAD_DOUBLE, to, place_of(e, from));
  else if (!is_float_register(from))
    put_instruction(e->a, X86_MOVQ_TO_XMM, to, in_register(register_of(from)));
  else if (register_of(from) != to)
    put_instruction(e->a, X86_MOVAPS, to, in_register(register_of(from)));
}

int float_in_register(struct emitter *e, struct operand operand) {
  if (!is_immediate(operand)) return register_of(operand);
  load_float(e, XMM15, operand);
  return XMM15;
}

/* rax may be breaking a cycle of moves, so a slot goes to a slot through xmm15. */
static void emit_move(struct emitter *e, struct operand to, struct operand from) {
  if (is_float_register(to)) {
    load_float(e, register_of(to), from);
  } else if (to.kind == OPERAND_REGISTER) {
    load_general(e, register_of(to), from);
  } else if (is_immediate(from) && !is_wide(from)) {
    put_instruction(e->a, X86_STORE_IMMEDIATE, 0, place_of(e, to));
    put_bytes(e->a, (uint64_t)from.bits, 4);
  } else if (from.kind == OPERAND_SLOT) {
    load_float(e, XMM15, from);
    put_instruction(e->a, X86_STORE_DOUBLE, XMM15, place_of(e, to));
  } else {
    put_instruction(e->a, is_float_register(from) ? X86_STORE_DOUBLE : X86_STORE,
                    general_operand(e, from), place_of(e, to));
  }
}

static void emit_load(struct emitter *e, const struct instruction *load) {
  static const unsigned opcodes[] = {[1] = X86_LOAD_BYTE, [2] = X86_LOAD_16, [4] = X86_LOAD_32};
  if (load->size == WORD_SIZE)
    emit_move(e, load->result, memory_of(load));
  else
    put_instruction(e->a, opcodes[load->size], register_of(load->result),
                    place_of(e, memory_of(load)));
}

static void emit_store(struct emitter *e, const struct instruction *store) {
  static const unsigned opcodes[] = {[1] = X86_STORE_BYTE, [2] = X86_STORE_16, [4] = X86_STORE_32};
  if (store->size == WORD_SIZE)
    emit_move(e, memory_of(store), store->operands[2]);
  else
    put_instruction(e->a, opcodes[store->size], general_operand(e, store->operands[2]),
                    place_of(e, memory_of(store)));
}

void apply_arithmetic(struct emitter *e, enum arithmetic operation, int to,
                      struct operand operand) {
  if (is_immediate(operand) && !is_wide(operand))
    put_arithmetic_immediate(e->a, operation, in_register(to), operand.bits);
  else
    put_arithmetic(e->a, operation, to, place_of(e, operand));
}

struct binary {
  int result;
  struct operand a, b;
};

/* If the order does not matter, the first is the one that needs no move. */
static struct binary binary_of(const struct instruction *instruction, bool commutes) {
  struct binary x = {register_of(instruction->result), instruction->operands[0],
                     instruction->operands[1]};
  if (commutes && (is_immediate(x.a) || is_register(x.b, x.result)) && !is_immediate(x.b))
    return (struct binary){x.result, x.b, x.a};
  return x;
}

static void emit_arithmetic(struct emitter *e, const struct instruction *instruction,
                            enum arithmetic operation) {
  struct binary x = binary_of(instruction, operation != ALU_SUB);
  bool is_small = is_immediate(x.b) && fits_32_bits(x.b.bits) && fits_32_bits(-x.b.bits);
  if (x.a.kind == OPERAND_REGISTER && !is_register(x.a, x.result) &&
      ((operation == ALU_ADD && (is_small || x.b.kind == OPERAND_REGISTER)) ||
       (operation == ALU_SUB && is_small))) {
    machine_operand sum = at(register_of(x.a), !is_small              ? 0
                                               : operation == ALU_ADD ? x.b.bits
                                                                      : -x.b.bits);
    if (!is_small) sum.index = register_of(x.b);
    put_instruction(e->a, X86_LEA, x.result, sum);
    return;
  }
  int work = is_register(x.b, x.result) && !is_register(x.a, x.result) ? RAX : x.result;
  load_general(e, work, x.a);
  apply_arithmetic(e, operation, work, x.b);
  put_move(e->a, x.result, work);
  e->flagged = instruction->result;
  e->flagged_at = e->a->size;
}

static void write_undo(struct sequencer *s, const struct detour *detour) {
  struct emitter *e = emitter_of(s);
  bool adds = detour->instruction->operation == OP_TRY_ADD;
  struct binary x = binary_of(detour->instruction, adds);
  apply_arithmetic(e, adds ? ALU_SUB : ALU_ADD, x.result, x.b);
  jump_on(e, CC_ALWAYS, successor_label(detour->block, 1));
}

static void emit_try_arithmetic(struct emitter *e, const struct instruction *instruction,
                                enum arithmetic operation) {
  struct binary x = binary_of(instruction, operation == ALU_ADD);
  int work = is_register(x.b, x.result) ? RAX : x.result;
  load_general(e, work, x.a);
  apply_arithmetic(e, operation, work, x.b);
  if (is_register(x.a, work))
    jump_on(e, CC_OVERFLOW, plan_detour(e, instruction, write_undo)->start);
  else
    jump_on(e, CC_OVERFLOW, successor_label(e->block, 1));
  put_move(e->a, x.result, work);
}

static void emit_multiply(struct emitter *e, const struct instruction *instruction) {
  struct binary x = binary_of(instruction, true);
  bool can_fail = instruction->operation == OP_TRY_MULTIPLY;
  int work =
      can_fail && (is_register(x.a, x.result) || is_register(x.b, x.result)) ? RAX : x.result;
  if (is_immediate(x.b) && fits_32_bits(x.b.bits)) {
    put_instruction(e->a, X86_IMUL_IMMEDIATE, work, in_register(general_operand(e, x.a)));
    put_bytes(e->a, (uint64_t)x.b.bits, 4);
  } else if (is_immediate(x.b) && is_register(x.a, x.result)) {
    load_general(e, work = RAX, x.b);
    put_instruction(e->a, X86_IMUL, work, in_register(x.result));
  } else {
    load_general(e, work, x.a);
    put_instruction(e->a, X86_IMUL, work, in_register(general_operand(e, x.b)));
  }
  if (can_fail) jump_on(e, CC_OVERFLOW, successor_label(e->block, 1));
  put_move(e->a, x.result, work);
}

/* Between these two, a register waits on the stack. */
static void borrow(struct emitter *e, const struct instruction *instruction, int reg) {
  put_stack_operation(e->a, X86_PUSH, reg);
  note_spot(e, instruction, 1);
}

static void give_back(struct emitter *e, const struct instruction *instruction, int reg) {
  put_stack_operation(e->a, X86_POP, reg);
  note_spot(e, instruction, 0);
}

static void finish_with_rdx(struct emitter *e, const struct instruction *instruction, int from) {
  int result = register_of(instruction->result);
  put_move(e->a, result, from);
  give_back(e, instruction, result == RDX ? RAX : RDX);
}

static void emit_multiply_high(struct emitter *e, const struct instruction *instruction) {
  struct binary x = binary_of(instruction, false);
  borrow(e, instruction, RDX);
  if (is_immediate(x.a)) load_general(e, RDX, x.a);
  load_general(e, RAX, x.b);
  put_instruction(e->a, X86_UNARY, UNARY_IMUL,
                  in_register(is_immediate(x.a) ? RDX : register_of(x.a)));
  finish_with_rdx(e, instruction, RDX);
}

static machine_operand divisor_of(const struct instruction *division) {
  int divisor = register_of(division->operands[1]);
  return divisor == RDX ? at(RSP, 0) : in_register(divisor);
}

static void write_long_division(struct sequencer *s, const struct detour *detour) {
  struct emitter *e = emitter_of(s);
  note_spot(e, detour->instruction, 1);
  put_bytes(e->a, 0x9948, 2); /* cqo */
  put_instruction(e->a, X86_UNARY, UNARY_IDIV, divisor_of(detour->instruction));
  jump_on(e, CC_ALWAYS, detour->resume);
}

/* On many processors a division of 32 bits is several times quicker. */
static void emit_divide(struct emitter *e, const struct instruction *division) {
  borrow(e, division, RDX);
  load_general(e, RAX, division->operands[0]);
  put_move(e->a, RDX, register_of(division->operands[1]));
  put_arithmetic(e->a, ALU_OR, RDX, in_register(RAX));
  put_shift(e->a, SHIFT_SHR, RDX, 32);
  const struct detour *longer = plan_detour(e, division, write_long_division);
  jump_on(e, CC_NOT_EQUAL, longer->start);
  put_instruction(e->a, X86_UNARY_32, UNARY_DIV, divisor_of(division));
  bind_label(e->a, longer->resume);
  finish_with_rdx(e, division, division->operation == OP_DIVIDE ? RAX : RDX);
}

/* A variable count must be in rcx, which waits on the stack. */
static void emit_shift(struct emitter *e, const struct instruction *shift, int kind) {
  struct binary x = binary_of(shift, false);
  if (is_immediate(x.b)) {
    load_general(e, x.result, x.a);
    put_shift(e->a, kind, x.result, x.b.bits);
    return;
  }
  bool borrows = !is_register(x.b, RCX) && x.result != RCX;
  load_general(e, RAX, x.a);
  if (borrows) borrow(e, shift, RCX);
  load_general(e, RCX, x.b);
  put_instruction(e->a, X86_SHIFT_BY_CL, kind, in_register(RAX));
  if (borrows) give_back(e, shift, RCX);
  put_move(e->a, x.result, RAX);
}

static void emit_float_binary(struct emitter *e, const struct instruction *instruction,
                              unsigned opcode) {
  struct binary x = binary_of(instruction, opcode == X86_ADDSD || opcode == X86_MULSD);
  int work = is_register(x.b, x.result) && !is_register(x.a, x.result) ? XMM15 : x.result;
  load_float(e, work, x.a);
  put_instruction(e->a, opcode, work, place_of(e, x.b));
  if (work != x.result) put_instruction(e->a, X86_MOVAPS, x.result, in_register(work));
}

static void emit_float_mask(struct emitter *e, const struct instruction *instruction,
                            unsigned opcode, int64_t mask) {
  load_float(e, register_of(instruction->result), instruction->operands[0]);
  put_instruction(e->a, opcode, register_of(instruction->result),
                  in_register(float_in_register(e, immediate(mask))));
}

/* The trail is in a vector register, where a hop is one instruction and no general register is
 * lost. The code stands at both ends of a constant, since each instruction takes it from one. */
static void emit_hop(struct emitter *e, const struct instruction *hop) {
  int trail = register_of(hop->result);
  int64_t code = hop->operands[1].bits;
  machine_operand constant =
      at_label(constant_label(e, code, (uint64_t)code << (64 - TRAIL_CODE_BITS)));
  if (hop->operation == OP_REPLACE_HOP) {
    put_instruction_and_byte(e->a, X86_PINSRW, trail, constant, 0);
  } else if (__builtin_cpu_supports("ssse3")) {
    put_instruction_and_byte(e->a, X86_PALIGNR, trail, constant, VECTOR_SIZE - TRAIL_CODE_BITS / 8);
  } else {
    put_instruction_and_byte(e->a, X86_SHIFT_VECTOR, SHIFT_VECTOR_LEFT, in_register(trail),
                             TRAIL_CODE_BITS);
    put_instruction(e->a, X86_ORPS, trail, constant);
  }
}

size_t machine_compute(struct emitter *e, const struct instruction *first, size_t count) {
  (void)count;
  const struct operand *operands = first->operands;
  int result = first->result.kind == OPERAND_REGISTER ? register_of(first->result) : RAX;
  switch (first->operation) {
  case OP_MOVE:
  case OP_BITS_TO_FLOAT:
  case OP_FLOAT_TO_BITS: emit_move(e, first->result, operands[0]); break;
  case OP_LOAD: emit_load(e, first); break;
  case OP_STORE: emit_store(e, first); break;
  case OP_PUSH: put_instruction(e->a, X86_INDIRECT, INDIRECT_PUSH, place_of(e, operands[0])); break;
  case OP_ALLOCATE:
    put_instruction(e->a, X86_LEA, result, at(register_of(HEAP_TOP), operands[0].bits));
    put_arithmetic_immediate(e->a, ALU_ADD, place_of(e, HEAP_TOP), first->offset);
    break;
  case OP_ADD: emit_arithmetic(e, first, ALU_ADD); break;
  case OP_SUBTRACT: emit_arithmetic(e, first, ALU_SUB); break;
  case OP_AND: emit_arithmetic(e, first, ALU_AND); break;
  case OP_OR: emit_arithmetic(e, first, ALU_OR); break;
  case OP_XOR: emit_arithmetic(e, first, ALU_XOR); break;
  case OP_TRY_ADD: emit_try_arithmetic(e, first, ALU_ADD); break;
  case OP_TRY_SUBTRACT: emit_try_arithmetic(e, first, ALU_SUB); break;
  case OP_MULTIPLY:
  case OP_TRY_MULTIPLY: emit_multiply(e, first); break;
  case OP_MULTIPLY_HIGH: emit_multiply_high(e, first); break;
  case OP_DIVIDE:
  case OP_REMAINDER: emit_divide(e, first); break;
  case OP_SHIFT_LEFT: emit_shift(e, first, SHIFT_SHL); break;
  case OP_SHIFT_RIGHT: emit_shift(e, first, SHIFT_SAR); break;
  case OP_ROTATE_LEFT: emit_shift(e, first, SHIFT_ROL); break;
  case OP_ADD_HOP:
  case OP_REPLACE_HOP: emit_hop(e, first); break;
  case OP_SWAP_BYTES:
    load_general(e, result, operands[0]);
    put_byte_swap(e->a, result);
    break;
  case OP_FLOAT_ADD: emit_float_binary(e, first, X86_ADDSD); break;
  case OP_FLOAT_SUBTRACT: emit_float_binary(e, first, X86_SUBSD); break;
  case OP_FLOAT_MULTIPLY: emit_float_binary(e, first, X86_MULSD); break;
  case OP_FLOAT_DIVIDE: emit_float_binary(e, first, X86_DIVSD); break;
  case OP_FLOAT_ABS: emit_float_mask(e, first, X86_ANDPS, INT64_MAX); break;
  case OP_FLOAT_NEGATE: emit_float_mask(e, first, X86_XORPS, INT64_MIN); break;
  case OP_FLOAT_SQRT:
    load_float(e, result, operands[0]);
    put_instruction(e->a, X86_SQRTSD, result, in_register(result));
    break;
  case OP_INTEGER_TO_FLOAT:
    load_float(e, result, immediate(0)); /* or it would wait for the register's last value */
    put_instruction(e->a, X86_CVTSI2SD, result, in_register(general_operand(e, operands[0])));
    break;
  case OP_FLOAT_TO_INTEGER:
    put_instruction(e->a, X86_CVTTSD2SI, result, place_of(e, operands[0]));
    break;
  case OP_SINGLE_TO_FLOAT:
    load_float(e, result, operands[0]);
    put_instruction(e->a, X86_CVTSS2SD, result, in_register(result));
    break;
  case OP_FLOAT_TO_SINGLE:
    load_float(e, XMM15, operands[0]);
    put_instruction(e->a, X86_CVTSD2SS, XMM15, in_register(XMM15));
    put_instruction(e->a, X86_MOVD_FROM_XMM, XMM15, in_register(result));
    break;
  default: INVARIANT(false);
  }
  return 1;
}
