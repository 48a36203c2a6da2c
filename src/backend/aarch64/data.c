/* AArch64: the code for moves, memory and arithmetic. A result may share a register with an
 * operand.
 */
#include "backend/aarch64/encoding.h"

#include "runtime/trail.h"

_Static_assert(TRAIL_CODE_BITS == 16, "one instruction replaces a code");

static int64_t offset_of_slot(struct operand slot) { return ((int64_t)slot.index + 1) * WORD_SIZE; }

/* Of a slot or of memory. A load of a general register needs no other. */
static void access_memory(struct emitter *e, uint32_t access, int reg, struct operand place) {
  int spare =
      (access & (ACCESS_LOAD | ACCESS_FLOAT)) == ACCESS_LOAD && reg == X_FIRST ? reg : X_SECOND;
  if (place.kind == OPERAND_SLOT) {
    put_access(e, access, reg, X_STACK, offset_of_slot(place), spare);
    return;
  }
  int base = register_of(place);
  if (base == X_INSTANCE && place.bits >= slot_offset(0)) {
    base = X_SLOTS;
    place.bits -= slot_offset(0);
  }
  if (!place.added) {
    put_access(e, access, reg, base, place.bits, spare);
  } else if (!place.bits) {
    put_indexed_access(e->a, access, reg, base, machine_register(place.added - 1U));
  } else {
    put(e->a, A64_ADD, spare, base, machine_register(place.added - 1U));
    put_access(e, access, reg, spare, place.bits, spare);
  }
}

static void load_general(struct emitter *e, int to, struct operand from) {
  if (is_immediate(from))
    put_constant(e, to, from.bits);
  else if (is_float_register(from))
    put(e->a, A64_FMOV_TO_GENERAL, to, register_of(from), 0);
  else if (from.kind == OPERAND_REGISTER)
    put_move(e->a, to, register_of(from));
  else
    access_memory(e, LOAD_WORD, to, from);
}

static void load_float(struct emitter *e, int to, struct operand from) {
  if (is_immediate(from))
    put_float_constant(e, to, from.bits);
  else if (from.kind != OPERAND_REGISTER)
    access_memory(e, LOAD_WORD | ACCESS_FLOAT, to, from);
  else if (!is_float_register(from))
    put(e->a, A64_FMOV_TO_FLOAT, to, register_of(from), 0);
  else if (register_of(from) != to)
    put(e->a, A64_FMOV, to, register_of(from), 0);
}

static bool is_general_register(struct operand operand) {
  return operand.kind == OPERAND_REGISTER && !is_float_register(operand);
}

int general_operand(struct emitter *e, struct operand operand, int spare) {
  if (is_general_register(operand)) return register_of(operand);
  load_general(e, spare, operand);
  return spare;
}

int float_operand(struct emitter *e, struct operand operand, int spare) {
  if (is_float_register(operand)) return register_of(operand);
  load_float(e, spare, operand);
  return spare;
}

static int stored_operand(struct emitter *e, struct operand operand, int spare) {
  return is_immediate(operand) && !operand.bits ? X_ZERO : general_operand(e, operand, spare);
}

static void store(struct emitter *e, size_t size, struct operand to, struct operand from) {
  if (is_float_register(from))
    access_memory(e, STORE_WORD | ACCESS_FLOAT, register_of(from), to);
  else
    access_memory(e, ACCESS_STORE | ACCESS_SIZE(size), stored_operand(e, from, X_FIRST), to);
}

static void emit_move(struct emitter *e, struct operand to, struct operand from) {
  if (is_float_register(to))
    load_float(e, register_of(to), from);
  else if (to.kind == OPERAND_REGISTER)
    load_general(e, register_of(to), from);
  else
    store(e, WORD_SIZE, to, from);
}

/* Two moves between registers and slots that are side by side. */
static bool emit_two_moves(struct emitter *e, const struct instruction *moves) {
  bool loads = moves->result.kind == OPERAND_REGISTER;
  struct operand slots[2], registers[2];
  for (size_t i = 0; i < 2; i++) {
    if (moves[i].operation != OP_MOVE) return false;
    slots[i] = loads ? moves[i].operands[0] : moves[i].result;
    registers[i] = loads ? moves[i].result : moves[i].operands[0];
    if (slots[i].kind != OPERAND_SLOT || !is_general_register(registers[i])) return false;
  }
  size_t low = slots[1].index < slots[0].index;
  if (slots[!low].index != slots[low].index + 1 || registers[0].index == registers[1].index ||
      offset_of_slot(slots[low]) >= PAIR_OFFSET_LIMIT)
    return false;
  put_pair(e->a, loads, register_of(registers[low]), register_of(registers[!low]), X_STACK,
           offset_of_slot(slots[low]));
  return true;
}

static bool fills(const struct instruction *store, struct operand object, int64_t offset) {
  return store->operation == OP_STORE && store->size == WORD_SIZE && store->offset == offset &&
         same_operand(store->operands[0], object) && store->operands[1].kind == OPERAND_NONE;
}

/* The stores that follow at once go in twos, from the top of the heap, which has no tag. */
static size_t emit_allocation(struct emitter *e, const struct instruction *first, size_t count) {
  int64_t tag = first->operands[0].bits, filled = 0;
  put_with_immediate(e, A64_ADD, register_of(first->result), X_HEAP, tag);
  size_t done = 1;
  while (done + 1 < count && filled < PAIR_OFFSET_LIMIT &&
         fills(&first[done], first->result, filled - tag) &&
         fills(&first[done + 1], first->result, filled + WORD_SIZE - tag)) {
    int low = stored_operand(e, first[done++].operands[2], X_FIRST);
    put_pair(e->a, false, low, stored_operand(e, first[done++].operands[2], X_SECOND), X_HEAP,
             filled);
    filled += 2 * (int64_t)WORD_SIZE;
  }
  put_with_immediate(e, A64_ADD, X_HEAP, X_HEAP, first->offset);
  return done;
}

void put_arithmetic(struct emitter *e, uint32_t opcode, int to, int first, struct operand second) {
  if (is_immediate(second))
    put_with_immediate(e, opcode, to, first, second.bits);
  else
    put(e->a, opcode, to, first, general_operand(e, second, X_SECOND));
}

static void emit_arithmetic(struct emitter *e, const struct instruction *instruction,
                            uint32_t opcode, int to) {
  const struct operand *x = instruction->operands;
  size_t first = (opcode & ~A64_SETS_FLAGS) != A64_SUB && is_immediate(x[0]);
  put_arithmetic(e, opcode, to, general_operand(e, x[first], X_FIRST), x[!first]);
}

static bool is_result(const struct instruction *instruction, size_t operand) {
  return same_operand(instruction->operands[operand], instruction->result);
}

static void write_undo(struct sequencer *s, const struct detour *detour) {
  const struct instruction *attempt = detour->instruction;
  int result = register_of(attempt->result);
  put_arithmetic(emitter_of(s), attempt->operation == OP_TRY_ADD ? A64_SUB : A64_ADD, result,
                 result, attempt->operands[is_result(attempt, 0)]);
  s->jump(s, ALWAYS, successor_label(detour->block, 1));
}

static void emit_try_arithmetic(struct emitter *e, const struct instruction *attempt,
                                uint32_t opcode) {
  bool can_undo = is_result(attempt, 0) ? !is_result(attempt, 1) : opcode == A64_ADD;
  bool overwrites = is_result(attempt, 0) || is_result(attempt, 1);
  int result = register_of(attempt->result), work = overwrites && !can_undo ? X_FIRST : result;
  emit_arithmetic(e, attempt, opcode | A64_SETS_FLAGS, work);
  put_branch(e->a, A64_B_IF, CC_OVERFLOW,
             overwrites && can_undo ? plan_detour(e, attempt, write_undo)->start
                                    : successor_label(e->block, 1));
  put_move(e->a, result, work);
}

/* Multiplication and division, which take no immediate. */
static void emit_product(struct emitter *e, const struct instruction *instruction) {
  struct assembler *a = e->a;
  int x = general_operand(e, instruction->operands[0], X_FIRST);
  int y = general_operand(e, instruction->operands[1], X_SECOND);
  int result = register_of(instruction->result);
  switch (instruction->operation) {
  case OP_MULTIPLY: put(a, with_fourth(A64_MADD, X_ZERO), result, x, y); break;
  case OP_MULTIPLY_HIGH: put(a, A64_SMULH, result, x, y); break;
  case OP_DIVIDE: put(a, A64_SDIV, result, x, y); break;
  case OP_REMAINDER:
    put(a, A64_SDIV, X_SCRATCH, x, y);
    put(a, with_fourth(A64_MSUB, x), result, X_SCRATCH, y);
    break;
  default: {
    int low = result == x || result == y ? X_FIRST : result;
    put(a, A64_SMULH, X_SCRATCH, x, y);
    put(a, with_fourth(A64_MADD, X_ZERO), low, x, y);
    put(a, A64_SUB | A64_SETS_FLAGS | A64_THIRD_SIGN, X_ZERO, X_SCRATCH, low);
    put_branch(a, A64_B_IF, CC_NOT_EQUAL, successor_label(e->block, 1));
    put_move(a, result, low);
  }
  }
}

static void put_shift_left(struct assembler *a, int to, int from, int64_t amount) {
  put(a, with_fourth(A64_UBFM, 63 - amount), to, from, (int)(-amount & 63));
}

static void emit_shift(struct emitter *e, const struct instruction *shift) {
  int to = register_of(shift->result), from = general_operand(e, shift->operands[0], X_FIRST);
  struct operand amount = shift->operands[1];
  if (!is_immediate(amount))
    put(e->a, shift->operation == OP_SHIFT_LEFT ? A64_LSLV : A64_ASRV, to, from,
        register_of(amount));
  else if (shift->operation == OP_SHIFT_LEFT)
    put_shift_left(e->a, to, from, amount.bits);
  else if (shift->operation == OP_SHIFT_RIGHT)
    put(e->a, with_fourth(A64_SBFM, 63), to, from, (int)amount.bits);
  else
    put(e->a, with_fourth(A64_EXTR, -amount.bits & 63), to, from, from);
}

/* The instruction gives 0 for NaN, and INT64_MAX for what is too large. Both become an overflow. */
static void emit_truncation(struct emitter *e, int to, int from) {
  enum { OVERFLOW_FLAG = 1, CONDITION_SHIFT = 2 };
  put(e->a, A64_FCVTZS, to, from, 0);
  put(e->a, A64_FCMP, 0, from, from);
  put(e->a, with_fourth(A64_CCMN, CC_NO_OVERFLOW << CONDITION_SHIFT), OVERFLOW_FLAG, to, 1);
  put_constant(e, X_SECOND, INT64_MIN);
  put(e->a, with_fourth(A64_CSEL, CC_OVERFLOW << CONDITION_SHIFT), to, X_SECOND, to);
}

static void emit_float_operation(struct emitter *e, const struct instruction *instruction) {
  static const uint32_t opcodes[] = {
      [OP_FLOAT_ADD] = A64_FADD,    [OP_FLOAT_SUBTRACT] = A64_FSUB, [OP_FLOAT_MULTIPLY] = A64_FMUL,
      [OP_FLOAT_DIVIDE] = A64_FDIV, [OP_FLOAT_SQRT] = A64_FSQRT,    [OP_FLOAT_ABS] = A64_FABS,
      [OP_FLOAT_NEGATE] = A64_FNEG};
  INVARIANT(instruction->operation < COUNT_OF(opcodes) && opcodes[instruction->operation]);
  int x = float_operand(e, instruction->operands[0], D_FIRST);
  int y = instruction->operation <= OP_FLOAT_DIVIDE
              ? float_operand(e, instruction->operands[1], D_SECOND)
              : 0;
  put(e->a, opcodes[instruction->operation], register_of(instruction->result), x, y);
}

size_t machine_compute(struct emitter *e, const struct instruction *first, size_t count) {
  struct assembler *a = e->a;
  const struct operand *x = first->operands;
  int result = first->result.kind == OPERAND_REGISTER ? register_of(first->result) : X_ZERO;
  if (count > 1 && emit_two_moves(e, first)) return 2;
  switch (first->operation) {
  case OP_MOVE:
  case OP_BITS_TO_FLOAT:
  case OP_FLOAT_TO_BITS: emit_move(e, first->result, x[0]); break;
  case OP_LOAD:
    access_memory(e,
                  ACCESS_LOAD | ACCESS_SIZE(first->size) |
                      (is_float_register(first->result) ? ACCESS_FLOAT : 0),
                  result, memory_of(first));
    break;
  case OP_STORE: store(e, first->size, memory_of(first), x[2]); break;
  case OP_PUSH:
    put_short_access(a, STORE_WORD, general_operand(e, x[0], X_FIRST), X_STACK, -WORD_SIZE,
                     BASE_MOVES_BEFORE);
    break;
  case OP_ALLOCATE: return emit_allocation(e, first, count);
  case OP_ADD: emit_arithmetic(e, first, A64_ADD, result); break;
  case OP_SUBTRACT: emit_arithmetic(e, first, A64_SUB, result); break;
  case OP_AND: emit_arithmetic(e, first, A64_AND, result); break;
  case OP_OR: emit_arithmetic(e, first, A64_ORR, result); break;
  case OP_XOR: emit_arithmetic(e, first, A64_EOR, result); break;
  case OP_TRY_ADD: emit_try_arithmetic(e, first, A64_ADD); break;
  case OP_TRY_SUBTRACT: emit_try_arithmetic(e, first, A64_SUB); break;
  case OP_MULTIPLY:
  case OP_TRY_MULTIPLY:
  case OP_MULTIPLY_HIGH:
  case OP_DIVIDE:
  case OP_REMAINDER: emit_product(e, first); break;
  case OP_SHIFT_LEFT:
  case OP_SHIFT_RIGHT:
  case OP_ROTATE_LEFT: emit_shift(e, first); break;
  case OP_ADD_HOP:
  case OP_REPLACE_HOP:
    if (first->operation == OP_ADD_HOP) put_shift_left(a, result, result, TRAIL_CODE_BITS);
    put(a, A64_MOVK, result, (int)x[1].bits, 0);
    break;
  case OP_SWAP_BYTES: put(a, A64_REV, result, general_operand(e, x[0], X_FIRST), 0); break;
  case OP_INTEGER_TO_FLOAT: put(a, A64_SCVTF, result, general_operand(e, x[0], X_FIRST), 0); break;
  case OP_FLOAT_TO_INTEGER: emit_truncation(e, result, float_operand(e, x[0], D_FIRST)); break;
  case OP_SINGLE_TO_FLOAT:
    put(a, A64_FCVT_WIDEN, result, float_operand(e, x[0], D_FIRST), 0);
    break;
  case OP_FLOAT_TO_SINGLE:
    put(a, A64_FCVT_NARROW, D_FIRST, float_operand(e, x[0], D_FIRST), 0);
    put(a, A64_FMOV_SINGLE_TO_GENERAL, result, D_FIRST, 0);
    break;
  default: emit_float_operation(e, first);
  }
  return 1;
}
