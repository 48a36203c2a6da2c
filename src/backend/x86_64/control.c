/* x86-64: its registers, and the code for tests, jumps, calls, frames and the border with C.
 *
 * rsp is the Scheme stack, so calls and returns are the machine's own, and it changes to the C
 * stack for each call of C. r14 is the instance and r15 the top of the heap. rax and xmm15
 * are scratch. */
#include "backend/x86_64/operands.h"

const struct machine native_machine = {
    .target = {.general_count = 12,
               .float_count = 14,
               .trail_register = FIRST_FLOAT_REGISTER + ARGUMENT_REGISTERS, /* see emit_hop */
               .preserved_by_leaves = 1 << 6 | 1 << 7 | 1 << 10 | 1 << 11},
    .code_limit = 1 << 29,
    .loop_alignment = 16,
};

static const int preserved_by_c[] = {RBX, RBP, R12, R13, R14, R15};

int machine_register(uint32_t number) { return register_of(register_operand((int32_t)number)); }

static enum condition_code compare_tags(struct emitter *e, struct test test, size_t *start) {
  int reg = general_operand(e, test.a);
  int64_t tag = test.b.bits;
  if (tag && test.mask != UINT8_MAX) {
    put_instruction(e->a, X86_LEA_32, RAX, at(reg, -tag));
    reg = RAX;
  }
  *start = e->a->size;
  if (test.mask == UINT8_MAX)
    put_instruction(e->a, X86_ARITHMETIC_BYTE, ALU_CMP, in_register(reg));
  else if (reg == RAX)
    put_bytes(e->a, X86_TEST_AL, 1);
  else
    put_instruction(e->a, X86_TEST_BYTE, 0, in_register(reg));
  put_bytes(e->a, test.mask == UINT8_MAX ? (uint64_t)tag : test.mask, 1);
  return test.comparison == IF_TAGGED ? CC_EQUAL : CC_NOT_EQUAL;
}

static bool flags_compare_with_zero(const struct emitter *e, struct operand operand) {
  return e->flagged_at == e->a->size && e->a->last_bound != e->a->size &&
         same_operand(e->flagged, operand);
}

static enum condition_code compare_integers(struct emitter *e, struct test test, size_t *start) {
  static const uint8_t codes[][2] = {{CC_EQUAL, CC_EQUAL},  {CC_NOT_EQUAL, CC_NOT_EQUAL},
                                     {CC_LESS, CC_GREATER}, {CC_NOT_LESS, CC_NOT_GREATER},
                                     {CC_GREATER, CC_LESS}, {CC_NOT_GREATER, CC_NOT_LESS},
                                     {CC_BELOW, CC_ABOVE},  {CC_NOT_BELOW, CC_NOT_ABOVE}};
  bool is_swapped = is_immediate(test.a);
  struct operand a = is_swapped ? test.b : test.a, b = is_swapped ? test.a : test.b;
  machine_operand first = is_immediate(a) ? in_register(general_operand(e, a)) : place_of(e, a);
  if (first.kind == IN_MEMORY && is_wide(b)) {
    load_general(e, RAX, b);
    b = SCRATCH;
  }
  *start = e->a->size;
  if (first.kind == IN_MEMORY && !is_immediate(b))
    put_instruction(e->a, X86_COMPARE_WITH_REGISTER, register_of(b), first);
  else if (first.kind == IN_MEMORY)
    put_arithmetic_immediate(e->a, ALU_CMP, first, b.bits);
  else if (!same_operand(b, immediate(0)))
    apply_arithmetic(e, ALU_CMP, first.base, b);
  else if (test.comparison > IF_NOT_EQUAL || !flags_compare_with_zero(e, a))
    put_instruction(e->a, X86_TEST, first.base, first);
  return codes[test.comparison][is_swapped];
}

/* NaN sets every flag. */
static void jump_on_floats(struct emitter *e, struct test test, label target) {
  int second = float_in_register(e, test.b);
  put_instruction(e->a, X86_UCOMISD, second, place_of(e, test.a));
  if (test.comparison != IF_FLOAT_EQUAL) {
    jump_on(e, (test.comparison == IF_FLOAT_LESS ? CC_ABOVE : CC_NOT_BELOW) ^ test.is_negated,
            target);
    return;
  }
  label after = new_label(e->a);
  jump_on(e, CC_PARITY, test.is_negated ? target : after);
  jump_on(e, CC_EQUAL ^ test.is_negated, target);
  bind_label(e->a, after);
}

void machine_jump(struct emitter *e, struct test test, label target) {
  if (test.a.kind == OPERAND_NONE) {
    jump_on(e, CC_ALWAYS, target);
  } else if (test.comparison >= IF_FLOAT_EQUAL) {
    jump_on_floats(e, test, target);
  } else {
    size_t start;
    enum condition_code holds = test.comparison >= IF_TAGGED ? compare_tags(e, test, &start)
                                                             : compare_integers(e, test, &start);
    put_jump(e, holds ^ test.is_negated, target, start);
  }
}

static void begin_transfer(struct emitter *e, enum transfer how) {
  make_room_for_branch(e, e->a->size, 5);
  put_bytes(e->a, how == BY_CALL ? X86_CALL : X86_JUMP, 1);
}

void machine_transfer(struct emitter *e, enum transfer how, const void *address) {
  begin_transfer(e, how);
  put_bytes(e->a, (uintptr_t)address - ((uintptr_t)next_address(e->a) + 4), 4);
}

void machine_transfer_to_label(struct emitter *e, enum transfer how, label target) {
  begin_transfer(e, how);
  put_bytes(e->a, 0, 4);
  refer_to_label(e->a, target, LONG_REFERENCE);
}

uint32_t machine_redirect(const uint8_t *end, const uint8_t *target) {
  return (uint32_t)(target - end);
}

void machine_transfer_through(struct emitter *e, enum transfer how, struct operand address) {
  make_room_for_branch(e, e->a->size, 4);
  put_instruction(e->a, X86_INDIRECT, how == BY_CALL ? INDIRECT_CALL : INDIRECT_JUMP,
                  place_of(e, address));
}

void machine_return(struct emitter *e, bool is_to_caller) {
  if (is_to_caller) {
    make_room_for_branch(e, e->a->size, 1);
    put_bytes(e->a, X86_RET, 1);
  } else {
    put_stack_operation(e->a, X86_POP, RAX);
    machine_transfer_through(e, BY_JUMP, SCRATCH);
  }
}

void machine_enter_frame(struct emitter *e, size_t slots) {
  if (slots) put_arithmetic_immediate(e->a, ALU_SUB, in_register(RSP), (int64_t)slots * WORD_SIZE);
}

void machine_leave_frame(struct emitter *e, size_t slots) {
  if (slots) put_arithmetic_immediate(e->a, ALU_ADD, in_register(RSP), (int64_t)slots * WORD_SIZE);
}

void machine_store_link(struct emitter *e) { (void)e; }
void machine_load_link(struct emitter *e) { (void)e; }

static void leave_scheme_stack(struct emitter *e) {
  add_move(&e->s, INSTANCE_FIELD(stack_pointer), STACK_TOP);
  add_move(&e->s, INSTANCE_FIELD(heap_top), HEAP_TOP);
  add_move(&e->s, STACK_TOP, INSTANCE_FIELD(c_stack_pointer));
}

static void resume_scheme_stack(struct emitter *e) {
  add_move(&e->s, HEAP_TOP, INSTANCE_FIELD(heap_top));
  add_move(&e->s, STACK_TOP, INSTANCE_FIELD(stack_pointer));
}

/* The C stack is left aligned for calls: six registers and a spare word follow a return address. */
void machine_come_from_c(struct emitter *e) {
  for (size_t i = 0; i < COUNT_OF(preserved_by_c); i++)
    put_stack_operation(e->a, X86_PUSH, preserved_by_c[i]);
  put_stack_operation(e->a, X86_PUSH, RAX);
  put_move(e->a, register_of(INSTANCE), RDI);
  add_move(&e->s, INSTANCE_FIELD(c_stack_pointer), STACK_TOP);
  resume_scheme_stack(e);
}

void machine_return_to_c(struct emitter *e) {
  leave_scheme_stack(e);
  put_stack_operation(e->a, X86_POP, RAX);
  put_move(e->a, RAX, machine_register(RESULT_REGISTER));
  for (size_t i = COUNT_OF(preserved_by_c); i--;)
    put_stack_operation(e->a, X86_POP, preserved_by_c[i]);
  machine_return(e, true);
}

void machine_call_c(struct emitter *e) {
  leave_scheme_stack(e);
  put_move(e->a, RDI, register_of(INSTANCE));
  machine_transfer_through(e, BY_CALL, SCRATCH);
  resume_scheme_stack(e);
}
