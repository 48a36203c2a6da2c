/* The stubs that join machine code to C: entry and exit, the return barrier, and calls of the run
 * time. */
#include "backend/x86_64/native.h"

#include "runtime/continuation.h"
#include "runtime/object.h"

static const int preserved_by_c[] = {RBX, RBP, R12, R13, R14, R15};

static const void *here(const struct assembler *a) {
  return (const void *)((uintptr_t)a->origin + a->size);
}

static const void *start_stub(struct assembler *a) {
  align_code(a, OBJECT_ALIGNMENT);
  return here(a);
}

static void leave_scheme_stack(struct assembler *a) {
  put_instruction(a, X86_STORE, RSP, INSTANCE_FIELD(stack_pointer));
  put_instruction(a, X86_STORE, HEAP_TOP, INSTANCE_FIELD(heap_top));
  put_instruction(a, X86_LOAD, RSP, INSTANCE_FIELD(c_stack_pointer));
}

static void resume_scheme_stack(struct assembler *a) {
  put_instruction(a, X86_LOAD, HEAP_TOP, INSTANCE_FIELD(heap_top));
  put_instruction(a, X86_LOAD, RSP, INSTANCE_FIELD(stack_pointer));
}

static void call_rax_in_c(struct assembler *a) {
  leave_scheme_stack(a);
  put_move(a, RDI, INSTANCE);
  put_indirect(a, INDIRECT_CALL, in_register(RAX));
  resume_scheme_stack(a);
}

static void transfer_registers(struct assembler *a, unsigned general, unsigned floating) {
  for (uint32_t i = 0; i < GENERAL_REGISTER_COUNT; i++)
    put_instruction(a, general, machine_register(i), INSTANCE_FIELD(registers[i]));
  for (uint32_t i = FIRST_FLOAT_REGISTER; i < FIRST_FLOAT_REGISTER + FLOAT_REGISTER_COUNT; i++)
    put_instruction(a, floating, machine_register(i), INSTANCE_FIELD(registers[i]));
}

/* Calls function(rt, argument), and then returns, or jumps to its result. */
static const void *saving_stub(struct assembler *a, uintptr_t function, int argument, bool jumps) {
  const void *start = start_stub(a);
  transfer_registers(a, X86_STORE, X86_STORE_DOUBLE);
  put_move(a, RSI, argument);
  put_constant(a, RAX, (int64_t)function);
  call_rax_in_c(a);
  transfer_registers(a, X86_LOAD, X86_LOAD_DOUBLE);
  if (jumps)
    put_indirect(a, INDIRECT_JUMP, in_register(RAX));
  else
    put_return(a);
  return start;
}

static value box_bits(instance *rt, uint64_t bits) {
  double number;
  memcpy(&number, &bits, sizeof number);
  return make_boxed_flonum(rt, number);
}

static const void *complete_link(instance *rt, const struct link *link) {
  const uint8_t *code = version_code(rt, link->version);
  int32_t displacement = (int32_t)(code - link->after);
  patch_code(rt, link->after - sizeof displacement, &displacement, sizeof displacement);
  return code;
}

/* The C stack is left aligned for calls: six registers and a spare word follow a return address. */
static void leave_c(struct assembler *a) {
  for (size_t i = 0; i < COUNT_OF(preserved_by_c); i++)
    put_stack_operation(a, X86_PUSH, preserved_by_c[i]);
  put_stack_operation(a, X86_PUSH, RAX);
  put_move(a, INSTANCE, RDI);
  put_instruction(a, X86_STORE, RSP, INSTANCE_FIELD(c_stack_pointer));
  resume_scheme_stack(a);
}

/* The barrier is to follow. On an empty stack that is the return address, and comes from a true
 * call, so that the processor goes on predicting returns. */
static void assemble_entry(struct assembler *a) {
  label is_empty = new_label(a);
  leave_c(a);
  put_move(a, machine_register(CLOSURE_REGISTER), RSI);
  put_move(a, machine_register(COUNT_REGISTER), RDX);
  put_constant(a, machine_register(TRAIL_REGISTER), 0);
  int trail = machine_register(VECTOR_TRAIL_REGISTER);
  put_instruction(a, X86_XORPS, trail, in_register(trail));
  for (uint32_t i = 0; i < ARGUMENT_REGISTERS; i++)
    put_instruction(a, X86_LOAD, machine_register(i), INSTANCE_FIELD(arguments[i]));
  machine_operand code = at(machine_register(CLOSURE_REGISTER), -TAG_CLOSURE);
  put_constant(a, RAX, (int64_t)(uintptr_t)a->arena->rt->stack->base);
  put_arithmetic(a, ALU_CMP, RAX, in_register(RSP));
  put_jump(a, CC_EQUAL, is_empty);
  put_indirect(a, INDIRECT_JUMP, code);
  align_code(a, CODE_ALIGNMENT);
  bind_label(a, is_empty);
  put_arithmetic_immediate(a, ALU_ADD, in_register(RSP), WORD_SIZE);
  put_indirect(a, INDIRECT_CALL, code);
}

/* It leaves by a jump, since a second return would upset the processor's prediction of them. */
static void assemble_barrier(struct assembler *a) {
  label other = new_label(a), restored = new_label(a), finished = new_label(a);
  put_arithmetic_immediate(a, ALU_SUB, in_register(RSP), WORD_SIZE);
  put_move(a, RBX, machine_register(RESULT_REGISTER));
  put_constant(a, RDX, (int64_t)(uintptr_t)a->arena->rt->stack->base);
  put_arithmetic(a, ALU_CMP, RDX, in_register(RSP));
  put_jump(a, CC_NOT_EQUAL, other);
  put_instruction(a, X86_LOAD, RSI, INSTANCE_FIELD(roots[ROOT_CONTINUATION]));
  put_arithmetic_immediate(a, ALU_CMP, in_register(RSI), (int64_t)FALSE_VALUE.bits);
  put_jump(a, CC_EQUAL, finished);
  put_frame_restoration(a);
  put_jump(a, CC_ALWAYS, restored);

  bind_label(a, other);
  put_constant(a, RAX, (int64_t)(uintptr_t)continuation_return);
  call_rax_in_c(a);
  put_instruction(a, X86_TEST_BYTE, 0, in_register(RAX));
  put_bytes(a, 1, 1);
  put_jump(a, CC_EQUAL, finished);
  bind_label(a, restored);
  put_move(a, machine_register(RESULT_REGISTER), RBX);
  put_stack_operation(a, X86_POP, RAX);
  put_indirect(a, INDIRECT_JUMP, in_register(RAX));

  bind_label(a, finished);
  leave_scheme_stack(a);
  put_stack_operation(a, X86_POP, RAX);
  put_move(a, RAX, RBX);
  for (size_t i = COUNT_OF(preserved_by_c); i--;)
    put_stack_operation(a, X86_POP, preserved_by_c[i]);
  put_return(a);
}

/* What a resuming frame returns to. The frame's slot is on top of the stack. */
static void assemble_resuming(struct assembler *a, label barrier) {
  const void *start = a->bytes ? here(a) : (const void *)INT64_MAX; /* as long to write */
  label other = new_label(a);
  put_move(a, RBX, machine_register(RESULT_REGISTER));
  put_instruction(a, X86_LOAD, RSI, at(RSP, 0));
  put_instruction(a, X86_LEA, RDX, at(RSP, WORD_SIZE));
  put_frame_resumption(a, start, other);
  put_move(a, machine_register(RESULT_REGISTER), RBX);
  put_stack_operation(a, X86_POP, RAX);
  put_indirect(a, INDIRECT_JUMP, in_register(RAX));
  bind_label(a, other);
  put_move(a, machine_register(RESULT_REGISTER), RBX);
  put_jump(a, CC_ALWAYS, barrier);
}

/* Boxes in the nursery while there is room, and otherwise goes on into a call of C. */
static void assemble_box(struct assembler *a) {
  label full = new_label(a);
  put_arithmetic(a, ALU_CMP, HEAP_TOP, INSTANCE_FIELD(heap_check));
  put_jump(a, CC_NOT_BELOW, full);
  put_instruction(a, X86_STORE_IMMEDIATE, 0, at(HEAP_TOP, 0));
  put_bytes(a, make_header(OBJECT_FLONUM, sizeof(struct boxed_flonum)).bits, 4);
  put_instruction(a, X86_STORE, RAX, at(HEAP_TOP, offsetof(struct boxed_flonum, number)));
  put_instruction(a, X86_LEA, RAX, at(HEAP_TOP, TAG_OBJECT));
  put_arithmetic_immediate(a, ALU_ADD, in_register(HEAP_TOP), sizeof(struct boxed_flonum));
  put_return(a);
  bind_label(a, full);
  saving_stub(a, (uintptr_t)box_bits, RAX, false);
}

static void assemble_shared_stubs(struct assembler *a, void *context) {
  struct stubs *stubs = context;
  a->pads_branches = native_of(a->arena->rt)->pads_branches;
  stubs->resume = (value(*)(instance *))(uintptr_t)start_stub(a);
  leave_c(a);
  transfer_registers(a, X86_LOAD, X86_LOAD_DOUBLE);
  put_return(a);
  label barrier = new_label(a);
  stubs->resuming = start_stub(a);
  assemble_resuming(a, barrier);
  stubs->enter = (value(*)(instance *, value, value))(uintptr_t)start_stub(a);
  assemble_entry(a);
  stubs->barrier = here(a);
  bind_label(a, barrier);
  assemble_barrier(a);
  stubs->call_leaf = start_stub(a);
  call_rax_in_c(a);
  put_return(a);
  stubs->box = start_stub(a);
  assemble_box(a);
  stubs->attend = saving_stub(a, (uintptr_t)instance_attend, RAX, false);
  stubs->fail = saving_stub(a, (uintptr_t)raise_failure, RAX, false);
  stubs->grow_log = saving_stub(a, (uintptr_t)heap_grow_remembered_set, RAX, false);
  stubs->link = saving_stub(a, (uintptr_t)complete_link, RAX, true);
  stubs->resolve =
      saving_stub(a, (uintptr_t)resolve_closure, machine_register(CLOSURE_REGISTER), true);
}

void make_shared_stubs(instance *rt) {
  install_code(rt, NULL, "stubs", assemble_shared_stubs, &native_of(rt)->stubs);
}

static void assemble_procedure_stub(struct assembler *a, void *procedure) {
  put_bytes(a, (uintptr_t)procedure, WORD_SIZE);
  put_transfer(a, X86_JUMP, native_of(a->arena->rt)->stubs.resolve);
}

const void *make_procedure_stub(instance *rt, struct procedure *procedure) {
  return install_code(rt, procedure->unit, "stub", assemble_procedure_stub, procedure) + WORD_SIZE;
}
