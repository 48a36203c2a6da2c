/* AArch64: its registers, and the code for tests, jumps, calls, frames and the border with C.
 *
 * Return addresses are not signed, since continuations move them. The code's pages are not guarded,
 * so it needs no landing pads, and it reaches C only by `blr` and `ret`, which suit C's. */
#include "backend/aarch64/encoding.h"

/* x0 to x14 and x23 to x28; d0 to d7 and d16 to d29, so that none of C's has to be kept. */
enum { LOW_GENERALS = 15, HIGH_GENERALS = 6, LOW_FLOATS = 8, HIGH_FLOATS = 14 };
enum { FIRST_HIGH_GENERAL = X_SLOTS + 1, FIRST_HIGH_FLOAT = 16 };

/* In a call from C, the registers from x19 on and then the frame record. */
enum { KEPT_FOR_C = X_LINK + 1 - X_INSTANCE, C_FRAME_SIZE = KEPT_FOR_C * WORD_SIZE };
_Static_assert(C_FRAME_SIZE % 16 == 0, "sp must be aligned");

const struct machine native_machine = {
    .target = {.general_count = LOW_GENERALS + HIGH_GENERALS,
               .float_count = LOW_FLOATS + HIGH_FLOATS,
               .trail_register = TRAIL_REGISTER,
               .preserved_by_leaves = ((1 << HIGH_GENERALS) - 1) << LOW_GENERALS,
               .has_link_register = true},
    .code_limit = 1 << 27,
    .loop_alignment = INSTRUCTION_SIZE,
};

int machine_register(uint32_t number) {
  static const uint8_t special[] = {X_INSTANCE, X_HEAP, X_STACK, X_SCRATCH};
  int i = (int)number % REGISTER_LIMIT;
  if (number >= FIRST_FLOAT_REGISTER) return i < LOW_FLOATS ? i : i - LOW_FLOATS + FIRST_HIGH_FLOAT;
  if (i >= INSTANCE_REGISTER) return special[i - INSTANCE_REGISTER];
  return i < LOW_GENERALS ? i : i - LOW_GENERALS + FIRST_HIGH_GENERAL;
}

static bool is_power_of_two(struct operand operand) {
  return is_immediate(operand) && operand.bits > 0 && !(operand.bits & (operand.bits - 1));
}

/* Gives the condition code under which the comparison holds. Those for floats fail for NaN. */
static enum condition_code compare(struct emitter *e, struct test test) {
  static const uint8_t codes[] = {
      CC_EQUAL,     CC_NOT_EQUAL, CC_LESS,      CC_NOT_LESS, CC_GREATER,  CC_NOT_GREATER, CC_BELOW,
      CC_NOT_BELOW, CC_EQUAL,     CC_NOT_EQUAL, CC_EQUAL,    CC_NEGATIVE, CC_NOT_ABOVE};
  if (test.comparison >= IF_FLOAT_EQUAL) {
    int first = float_operand(e, test.a, D_FIRST);
    put(e->a, A64_FCMP, 0, first, float_operand(e, test.b, D_SECOND));
    return codes[test.comparison];
  }
  int first = general_operand(e, test.a, X_FIRST);
  if (test.comparison == IF_BELOW && is_power_of_two(test.b)) {
    put_with_immediate(e, A64_ANDS, X_ZERO, first, -test.b.bits);
    return CC_EQUAL;
  }
  if (test.comparison >= IF_TAGGED) {
    put_with_immediate(e, A64_ANDS, test.b.bits ? X_FIRST : X_ZERO, first, test.mask);
    if (!test.b.bits) return codes[test.comparison];
    first = X_FIRST;
  }
  put_arithmetic(e, A64_SUB | A64_SETS_FLAGS, X_ZERO, first, test.b);
  return codes[test.comparison];
}

void machine_jump(struct emitter *e, struct test test, label target) {
  if (test.a.kind == OPERAND_NONE)
    machine_transfer_to_label(e, BY_JUMP, target);
  else if (test.comparison <= IF_NOT_EQUAL && same_operand(test.b, immediate(0)))
    put_branch(e->a, (test.comparison == IF_EQUAL) != test.is_negated ? A64_CBZ : A64_CBNZ,
               general_operand(e, test.a, X_FIRST), target);
  else
    put_branch(e->a, A64_B_IF, (int)compare(e, test) ^ test.is_negated, target);
}

void machine_transfer(struct emitter *e, enum transfer how, const void *address) {
  put(e->a, how == BY_CALL ? A64_BL : A64_B, 0, 0, 0);
  if (e->a->bytes)
    machine_resolve(e->a->bytes + e->a->size, FAR_REFERENCE,
                    (int32_t)((const uint8_t *)address - next_address(e->a)));
}

void machine_transfer_to_label(struct emitter *e, enum transfer how, label target) {
  put(e->a, how == BY_CALL ? A64_BL : A64_B, 0, 0, 0);
  refer_to_label(e->a, target, FAR_REFERENCE);
}

void machine_transfer_through(struct emitter *e, enum transfer how, struct operand address) {
  put(e->a, how == BY_CALL ? A64_BLR : A64_BR, 0, general_operand(e, address, X_SECOND), 0);
}

void machine_return(struct emitter *e, bool is_to_caller) {
  put(e->a, is_to_caller ? A64_RET : A64_BR, 0, X_LINK, 0);
}

void machine_store_link(struct emitter *e) {
  put_access(e, STORE_WORD, X_LINK, X_STACK, 0, X_SECOND);
}
void machine_load_link(struct emitter *e) {
  put_access(e, LOAD_WORD, X_LINK, X_STACK, 0, X_SECOND);
}

/* In both of these the top moves last, so that a signal finds the frame whole or not there. */

void machine_enter_frame(struct emitter *e, size_t slots) {
  int64_t size = (int64_t)(slots + 1) * WORD_SIZE;
  if (size < SHORT_OFFSET_LIMIT) {
    put_short_access(e->a, STORE_WORD, X_LINK, X_STACK, -size, BASE_MOVES_AFTER);
  } else {
    machine_store_link(e);
    put_with_immediate(e, A64_SUB, X_STACK, X_STACK, size);
  }
}

void machine_leave_frame(struct emitter *e, size_t slots) {
  int64_t size = (int64_t)(slots + 1) * WORD_SIZE;
  if (size < SHORT_OFFSET_LIMIT) {
    put_short_access(e->a, LOAD_WORD, X_LINK, X_STACK, size, BASE_MOVES_BEFORE);
  } else {
    put_access(e, LOAD_WORD, X_LINK, X_STACK, size, X_SECOND);
    put_with_immediate(e, A64_ADD, X_STACK, X_STACK, size);
  }
}

static void store_tops(struct emitter *e) {
  add_move(&e->s, INSTANCE_FIELD(stack_pointer), STACK_TOP);
  add_move(&e->s, INSTANCE_FIELD(heap_top), HEAP_TOP);
}

static void load_tops(struct emitter *e) {
  add_move(&e->s, HEAP_TOP, INSTANCE_FIELD(heap_top));
  add_move(&e->s, STACK_TOP, INSTANCE_FIELD(stack_pointer));
}

static void transfer_registers_of_c(struct emitter *e, bool loads) {
  for (int i = 0; i < KEPT_FOR_C; i += 2)
    put_pair(e->a, loads, X_INSTANCE + i, X_INSTANCE + i + 1, X_SP, (int64_t)i * WORD_SIZE);
}

/* The barrier is for a host that has moved the instance from the thread that wrote its code. */
void machine_come_from_c(struct emitter *e) {
  put_with_immediate(e, A64_SUB, X_SP, X_SP, C_FRAME_SIZE);
  transfer_registers_of_c(e, false);
  put_with_immediate(e, A64_ADD, X_FRAME, X_SP, (int64_t)(X_FRAME - X_INSTANCE) * WORD_SIZE);
  put(e->a, A64_ISB, 0, 0, 0);
  put_move(e->a, X_INSTANCE, 0);
  put_with_immediate(e, A64_ADD, X_SLOTS, X_INSTANCE, slot_offset(0));
  load_tops(e);
}

void machine_return_to_c(struct emitter *e) {
  _Static_assert(RESULT_REGISTER == 0, "it is where C wants it");
  store_tops(e);
  transfer_registers_of_c(e, true);
  put_with_immediate(e, A64_ADD, X_SP, X_SP, C_FRAME_SIZE);
  machine_return(e, true);
}

void machine_call_c(struct emitter *e) {
  store_tops(e);
  put_move(e->a, 0, X_INSTANCE);
  machine_transfer_through(e, BY_CALL, SCRATCH);
  put_move(e->a, X_SCRATCH, 0);
  load_tops(e);
}
