/* Machine code for the commonest moves between the stack and the heap: those of one frame.
 *
 * Each does just what its namesake in runtime/stack.c would, and jumps to `other` with nothing
 * changed in any other case. They use only the registers that a call of C would lose. */
#include "backend/x86_64/emitter.h"

#include "runtime/heap.h"

enum {
  LARGEST_FRAME = 64 * WORD_SIZE,
  SIZES_OFFSET = offsetof(struct frame_object, next) + WORD_SIZE, /* of `words` and `depth` */
};

#define CONTINUATION INSTANCE_FIELD(roots[ROOT_CONTINUATION])
#define FRAME_FIELD(base, tag, member)                                                             \
  at(base, (int64_t)offsetof(struct frame_object, member) - (tag))

static machine_operand indexed(machine_operand place, int index) {
  place.index = index;
  return place;
}

static void jump_if(struct assembler *a, int reg, enum condition_code condition, int64_t n,
                    label target) {
  put_arithmetic_immediate(a, ALU_CMP, in_register(reg), n);
  put_jump(a, condition, target);
}

/* Copies rcx bytes, by way of rax. */
static void copy_frame(struct assembler *a, machine_operand to, machine_operand from) {
  label again = new_label(a);
  bind_label(a, again);
  put_arithmetic_immediate(a, ALU_SUB, in_register(RCX), WORD_SIZE);
  put_instruction(a, X86_LOAD, RAX, indexed(from, RCX));
  put_instruction(a, X86_STORE, RAX, indexed(to, RCX));
  put_jump(a, CC_NOT_EQUAL, again);
}

void put_frame_restoration(struct assembler *a) {
  put_instruction(a, X86_LOAD_32, RCX, at(RSI, SIZES_OFFSET - TAG_OBJECT));
  put_arithmetic_immediate(a, ALU_AND, in_register(RCX), (1 << FRAME_WORDS_BITS) - 1);
  put_shift(a, SHIFT_SHL, RCX, __builtin_ctz(WORD_SIZE));
  put_arithmetic(a, ALU_SUB, RDX, in_register(RCX));
  put_move(a, RSP, RDX);
  copy_frame(a, at(RDX, 0), FRAME_FIELD(RSI, TAG_OBJECT, return_address));
  put_instruction(a, X86_LOAD, RAX, FRAME_FIELD(RSI, TAG_OBJECT, next));
  put_instruction(a, X86_STORE, RAX, CONTINUATION);
}

static void reinstate(struct assembler *a, label other) {
  struct stack *stack = a->arena->rt->stack;
  jump_if(a, RSI, CC_EQUAL, (int64_t)FALSE_VALUE.bits, other);
  put_constant(a, RDX, (int64_t)(uintptr_t)stack->base);
  put_constant(a, RAX, (int64_t)(uintptr_t)&stack->watermark);
  put_instruction(a, X86_STORE, RDX, at(RAX, 0));
  put_frame_restoration(a);
  put_constant(a, RAX, (int64_t)UNSPECIFIED.bits);
}

/* Goes on if the rcx bytes on the stack are one small frame. A failed frame's return address is not
 * in the code, and a watermark has no site. */
static void require_one_frame(struct assembler *a, label other) {
  const struct native *native = native_of(a->arena->rt);
  jump_if(a, RCX, CC_ABOVE, LARGEST_FRAME, other);
  put_constant(a, R8, -(int64_t)(uintptr_t)native->executable);
  put_arithmetic(a, ALU_ADD, R8, at(RSP, 0));
  jump_if(a, R8, CC_NOT_BELOW, (int64_t)native->capacity, other);
  put_shift(a, SHIFT_SHR, R8, __builtin_ctz(SITE_SPACING));
  put_shift(a, SHIFT_SHL, R8, __builtin_ctz(WORD_SIZE));
  put_constant(a, R9, (int64_t)(uintptr_t)native->sites);
  put_instruction(a, X86_LOAD, R8, indexed(at(R9, 0), R8));
  jump_if(a, R8, CC_EQUAL, 0, other);
  put_instruction(a, X86_LOAD_32, R8, at(R8, offsetof(struct site, frame_size)));
  put_instruction(a, X86_LEA, RDI, at(RCX, -WORD_SIZE));
  put_shift(a, SHIFT_SHR, RDI, __builtin_ctz(WORD_SIZE));
  put_arithmetic(a, ALU_CMP, R8, in_register(RDI));
  put_jump(a, CC_NOT_EQUAL, other);
}

/* Puts the depth of the frames in rax into r8, and goes on if that is far from the limit. */
static void require_shallow_chain(struct assembler *a, label other) {
  size_t safe = stack_safe_depth(a->arena->rt);
  label known = new_label(a);
  put_constant(a, R8, 0);
  jump_if(a, RAX, CC_EQUAL, (int64_t)FALSE_VALUE.bits, known);
  put_instruction(a, X86_LOAD, R8, at(RAX, SIZES_OFFSET - TAG_OBJECT));
  put_shift(a, SHIFT_SHR, R8, FRAME_WORDS_BITS);
  jump_if(a, R8, CC_ABOVE, safe < INT32_MAX ? (int64_t)safe : INT32_MAX, other);
  bind_label(a, known);
}

/* Makes a frame object, in rax, of the rcx bytes on the stack. It comes before the frames in rax,
 * whose depth is in r8. */
static void allocate_frame(struct assembler *a, label other) {
  put_instruction(a, X86_LEA, R9,
                  at(RCX, offsetof(struct frame_object, return_address) + OBJECT_ALIGNMENT - 1));
  put_arithmetic_immediate(a, ALU_AND, in_register(R9), -OBJECT_ALIGNMENT);
  put_instruction(a, X86_LEA, R10, indexed(at(HEAP_TOP, 2 * (int64_t)HEAP_SLACK), R9));
  put_arithmetic(a, ALU_CMP, R10, in_register(INSTANCE));
  put_jump(a, CC_ABOVE, other);

  put_move(a, R10, R9);
  put_shift(a, SHIFT_SHL, R10, HEADER_SIZE_SHIFT);
  put_arithmetic_immediate(a, ALU_OR, in_register(R10), (int64_t)make_header(OBJECT_FRAME, 0).bits);
  put_instruction(a, X86_STORE, R10, FRAME_FIELD(HEAP_TOP, 0, header));
  put_instruction(a, X86_STORE, RAX, FRAME_FIELD(HEAP_TOP, 0, next));

  put_move(a, R10, RCX);
  put_shift(a, SHIFT_SHR, R10, __builtin_ctz(WORD_SIZE));
  put_arithmetic(a, ALU_ADD, R8, in_register(R10));
  put_shift(a, SHIFT_SHL, R8, FRAME_WORDS_BITS);
  put_arithmetic(a, ALU_OR, R8, in_register(R10));
  put_instruction(a, X86_STORE, R8, at(HEAP_TOP, SIZES_OFFSET));

  copy_frame(a, FRAME_FIELD(HEAP_TOP, 0, return_address), at(RSP, 0));
  put_instruction(a, X86_LEA, RAX, at(HEAP_TOP, TAG_OBJECT));
  put_arithmetic(a, ALU_ADD, HEAP_TOP, in_register(R9));
}

static void capture(struct assembler *a, label other, label done) {
  put_constant(a, RDX, (int64_t)(uintptr_t)a->arena->rt->stack->base);
  put_instruction(a, X86_LOAD, RAX, CONTINUATION);
  put_move(a, RCX, RDX);
  put_arithmetic(a, ALU_SUB, RCX, in_register(RSP));
  put_jump(a, CC_EQUAL, done);
  require_one_frame(a, other);
  require_shallow_chain(a, other);
  allocate_frame(a, other);
  put_instruction(a, X86_STORE, RAX, CONTINUATION);
  put_move(a, RSP, RDX);
}

void emit_frame_move(struct emitter *e, const struct instruction *call, label done) {
  if (call->site->frame_size) return; /* the running procedure's slots would have to move too */
  label other = new_label(e->a);
  if (call->primitive->leaf == LEAF(stack_capture))
    capture(e->a, other, done);
  else
    reinstate(e->a, other);
  put_jump(e->a, CC_ALWAYS, done);
  bind_label(e->a, other);
}
