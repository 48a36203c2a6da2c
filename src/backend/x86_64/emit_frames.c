/* Machine code for the commonest moves between the stack and the heap: those of a few small frames.
 *
 * Each does just what its namesake in runtime/continuation.c would, and jumps to `other` with
 * nothing but garbage made in any other case. They use only the registers that a call of C would
 * lose. */
#include "backend/x86_64/emitter.h"

#include "runtime/continuation.h"
#include "runtime/extent.h"

enum { LARGEST_FRAME = 64 * WORD_SIZE };

#define CONTINUATION INSTANCE_FIELD(roots[ROOT_CONTINUATION])
#define EXTENT INSTANCE_FIELD(roots[ROOT_EXTENT])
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

/* In the loops that copy a frame, the tops of the stack and the heap move a word at a time. They then
 * follow from predicted branches, and what comes next need not wait for the frame's size. */

/* Makes the first of the frames in rsi the top of the stack, just above rdx. */
static void lay_frame(struct assembler *a) {
  label again = new_label(a);
  put_instruction(a, X86_LOAD_32, RCX, at(RSI, FRAME_SIZES_OFFSET - TAG_OBJECT));
  put_arithmetic_immediate(a, ALU_AND, in_register(RCX), (1 << FRAME_WORDS_BITS) - 1);
  put_shift(a, SHIFT_SHL, RCX, __builtin_ctz(WORD_SIZE));
  put_move(a, RSP, RDX);
  bind_label(a, again);
  put_arithmetic_immediate(a, ALU_SUB, in_register(RCX), WORD_SIZE);
  put_instruction(a, X86_INDIRECT, 6, indexed(FRAME_FIELD(RSI, TAG_OBJECT, return_address), RCX));
  put_jump(a, CC_NOT_EQUAL, again);
}

void put_frame_restoration(struct assembler *a) {
  lay_frame(a);
  put_instruction(a, X86_LOAD, RAX, FRAME_FIELD(RSI, TAG_OBJECT, next));
  put_instruction(a, X86_STORE, RAX, CONTINUATION);
}

void put_frame_resumption(struct assembler *a, const void *resuming, label other) {
  label alone = new_label(a);
  put_arithmetic(a, ALU_CMP, RDX, INSTANCE_FIELD(stack_check));
  put_jump(a, CC_BELOW, other);
  put_instruction(a, X86_LOAD, RAX, FRAME_FIELD(RSI, TAG_OBJECT, next));
  jump_if(a, RAX, CC_EQUAL, (int64_t)FALSE_VALUE.bits, alone);
  put_arithmetic_immediate(a, ALU_SUB, in_register(RDX), (int64_t)RESUMING_FRAME_WORDS * WORD_SIZE);
  put_instruction(a, X86_STORE, RAX, at(RDX, WORD_SIZE));
  put_constant(a, RAX, (int64_t)(uintptr_t)resuming);
  put_instruction(a, X86_STORE, RAX, at(RDX, 0));
  bind_label(a, alone);
  lay_frame(a);
}

static void push(struct assembler *a, label other) {
  label end = new_label(a);
  jump_if(a, RSI, CC_EQUAL, (int64_t)FALSE_VALUE.bits, end);
  put_move(a, RDX, RSP);
  put_frame_resumption(a, native_of(a->arena->rt)->stubs.resuming, other);
  bind_label(a, end);
  put_constant(a, RAX, (int64_t)UNSPECIFIED.bits);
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

/* Puts into r8 the number of slots in a frame. A failed frame's return address is not in the code,
 * and a watermark has no site. */
static void load_frame_size(struct assembler *a, int frame, label other) {
  const struct native *native = native_of(a->arena->rt);
  put_constant(a, R8, -(int64_t)(uintptr_t)native->executable);
  put_arithmetic(a, ALU_ADD, R8, at(frame, 0));
  jump_if(a, R8, CC_NOT_BELOW, (int64_t)native->capacity, other);
  put_arithmetic_immediate(a, ALU_AND, in_register(R8), -SITE_SPACING);
  _Static_assert(2 * SITE_SPACING == WORD_SIZE, "the table has a word for each place");
  put_arithmetic(a, ALU_ADD, R8, in_register(R8));
  put_constant(a, R9, (int64_t)(uintptr_t)native->sites);
  put_instruction(a, X86_LOAD, R8, indexed(at(R9, 0), R8));
  jump_if(a, R8, CC_EQUAL, 0, other);
  put_instruction(a, X86_LOAD_32, R8, at(R8, offsetof(struct site, frame_size)));
}

/* Goes on if the rcx bytes on the stack are one small frame, with its number of slots in rdi. */
static void require_one_frame(struct assembler *a, label other) {
  jump_if(a, RCX, CC_ABOVE, LARGEST_FRAME, other);
  load_frame_size(a, RSP, other);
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
  put_instruction(a, X86_LOAD, R8, at(RAX, FRAME_SIZES_OFFSET - TAG_OBJECT));
  put_shift(a, SHIFT_SHR, R8, FRAME_WORDS_BITS);
  jump_if(a, R8, CC_ABOVE, safe < INT32_MAX ? (int64_t)safe : INT32_MAX, other);
  bind_label(a, known);
}

/* Goes on if the nursery has room for the objects of LARGEST_FRAME bytes of frames. */
static void require_room(struct assembler *a, label other) {
  int64_t most = (int64_t)sizeof(struct frame_object) * (LARGEST_FRAME / WORD_SIZE);
  put_instruction(a, X86_LEA, R9, at(HEAP_TOP, most + 2 * (int64_t)HEAP_SLACK));
  put_arithmetic(a, ALU_CMP, R9, in_register(INSTANCE));
  put_jump(a, CC_ABOVE, other);
}

/* Makes a frame object, in rax, of the rcx bytes at `frame`. Its word of sizes is in r8, and `next`
 * is left as it is. */
static void allocate_frame(struct assembler *a, int frame) {
  put_instruction(a, X86_STORE, R8, at(HEAP_TOP, FRAME_SIZES_OFFSET));
  put_instruction(a, X86_LEA, R9,
                  at(RCX, offsetof(struct frame_object, return_address) + OBJECT_ALIGNMENT - 1));
  put_arithmetic_immediate(a, ALU_AND, in_register(R9), -OBJECT_ALIGNMENT);
  put_shift(a, SHIFT_SHL, R9, HEADER_SIZE_SHIFT);
  put_arithmetic_immediate(a, ALU_OR, in_register(R9), (int64_t)make_header(OBJECT_FRAME, 0).bits);
  put_instruction(a, X86_STORE, R9, FRAME_FIELD(HEAP_TOP, 0, header));
  put_instruction(a, X86_LEA, RAX, at(HEAP_TOP, TAG_OBJECT));
  label again = new_label(a);
  bind_label(a, again);
  put_instruction(a, X86_LOAD, R8, at(frame, 0));
  put_instruction(a, X86_STORE, R8, FRAME_FIELD(HEAP_TOP, 0, return_address));
  put_arithmetic_immediate(a, ALU_ADD, in_register(frame), WORD_SIZE);
  put_arithmetic_immediate(a, ALU_ADD, in_register(HEAP_TOP), WORD_SIZE);
  put_arithmetic_immediate(a, ALU_SUB, in_register(RCX), WORD_SIZE);
  put_jump(a, CC_NOT_EQUAL, again);
  put_arithmetic_immediate(a, ALU_ADD, in_register(HEAP_TOP), offsetof(struct frame_object, return_address) + WORD_SIZE);
  put_arithmetic_immediate(a, ALU_AND, in_register(HEAP_TOP), -OBJECT_ALIGNMENT);
}

static void capture(struct assembler *a, label other) {
  label done = new_label(a);
  put_constant(a, RDX, (int64_t)(uintptr_t)a->arena->rt->stack->base);
  put_instruction(a, X86_LOAD, RAX, CONTINUATION);
  put_move(a, RCX, RDX);
  put_arithmetic(a, ALU_SUB, RCX, in_register(RSP));
  put_jump(a, CC_EQUAL, done);
  require_one_frame(a, other);
  require_shallow_chain(a, other);
  require_room(a, other);
  put_instruction(a, X86_STORE, RAX, FRAME_FIELD(HEAP_TOP, 0, next));
  put_arithmetic(a, ALU_ADD, R8, in_register(RDI));
  put_shift(a, SHIFT_SHL, R8, FRAME_WORDS_BITS);
  put_instruction(a, X86_LEA, R8, indexed(at(R8, (1 << FRAME_WORDS_BITS) + 1), RDI));
  allocate_frame(a, RSP);
  put_instruction(a, X86_STORE, RAX, CONTINUATION);
  put_move(a, RSP, RDX);
  bind_label(a, done);
}

/* Puts into rdx the place on the stack of the frame of the extent in rsi. */
static void find_frame(struct assembler *a, label other) {
  label found = new_label(a);
  put_constant(a, RCX, (int64_t)(uintptr_t)a->arena->rt->stack->base);
  put_move(a, RDX, RCX);
  put_arithmetic(a, ALU_SUB, RDX, at(RSI, (int64_t)offsetof(struct extent, position) - TAG_VECTOR));
  put_instruction(a, X86_LOAD, RAX, CONTINUATION);
  jump_if(a, RAX, CC_EQUAL, (int64_t)FALSE_VALUE.bits, found);
  put_instruction(a, X86_LOAD, RAX, at(RAX, FRAME_SIZES_OFFSET - TAG_OBJECT));
  put_shift(a, SHIFT_SHR, RAX, FRAME_WORDS_BITS);
  put_shift(a, SHIFT_SHL, RAX, __builtin_ctz(WORD_SIZE));
  put_arithmetic(a, ALU_ADD, RDX, in_register(RAX));
  put_arithmetic(a, ALU_CMP, RDX, in_register(RCX));
  put_jump(a, CC_ABOVE, other);
  bind_label(a, found);
}

static void cut(struct assembler *a, label other) {
  find_frame(a, other);
  put_constant(a, RAX, (int64_t)(uintptr_t)&a->arena->rt->stack->watermark);
  put_arithmetic(a, ALU_CMP, RDX, at(RAX, 0));
  put_jump(a, CC_ABOVE, other);
  put_instruction(a, X86_STORE, RSI, EXTENT);
  put_move(a, RSP, RDX);
  put_constant(a, RAX, (int64_t)UNSPECIFIED.bits);
}

/* Goes to `end`, with the rest of the chain in rax, unless the frame at rsi is to be copied. */
static void end_unless_frame(struct assembler *a, label end) {
  put_constant(a, RAX, (int64_t)FALSE_VALUE.bits);
  put_arithmetic(a, ALU_CMP, RSI, in_register(RDX));
  put_jump(a, CC_EQUAL, end);
  put_instruction(a, X86_LOAD, RAX, at(RSI, WORD_SIZE));
  put_constant(a, R8, (int64_t)(uintptr_t)native_of(a->arena->rt)->stubs.resuming);
  put_arithmetic(a, ALU_XOR, R8, at(RSI, 0));
  put_instruction(a, X86_LEA, R9, at(RSI, (int64_t)RESUMING_FRAME_WORDS * WORD_SIZE));
  put_arithmetic(a, ALU_XOR, R9, in_register(RDX));
  put_arithmetic(a, ALU_OR, R8, in_register(R9));
  put_jump(a, CC_EQUAL, end);
}

/* rsi goes along the frames, and rdi points at the link to fill: at first, the word past the top of
 * the stack. */
static void take(struct assembler *a, label other) {
  label next = new_label(a), end = new_label(a);
  put_instruction(a, X86_LOAD, RSI, EXTENT);
  find_frame(a, other);
  put_instruction(a, X86_LEA, RAX, at(RSP, LARGEST_FRAME));
  put_arithmetic(a, ALU_CMP, RDX, in_register(RAX));
  put_jump(a, CC_ABOVE, other);
  require_room(a, other);
  put_move(a, RSI, RSP);
  put_instruction(a, X86_LEA, RDI, at(RSP, -WORD_SIZE));

  bind_label(a, next);
  end_unless_frame(a, end);
  load_frame_size(a, RSI, other);
  put_arithmetic_immediate(a, ALU_ADD, in_register(R8), 1);
  put_move(a, RCX, R8);
  put_shift(a, SHIFT_SHL, RCX, __builtin_ctz(WORD_SIZE));
  allocate_frame(a, RSI);
  put_instruction(a, X86_STORE, RAX, at(RDI, 0));
  put_instruction(a, X86_LEA, RDI, FRAME_FIELD(RAX, TAG_OBJECT, next));
  put_arithmetic(a, ALU_CMP, RSI, in_register(RDX));
  put_jump(a, CC_NOT_EQUAL, next);
  put_constant(a, RAX, (int64_t)FALSE_VALUE.bits);

  bind_label(a, end);
  put_instruction(a, X86_STORE, RAX, at(RDI, 0));
  put_instruction(a, X86_LOAD, RAX, at(RSP, -WORD_SIZE));
  put_move(a, RSP, RDX);
}

frame_mover *find_frame_mover(const struct instruction *call) {
  static const struct {
    leaf_function leaf;
    frame_mover *write;
  } moves[] = {{LEAF(continuation_capture), capture},
               {LEAF(continuation_reinstate), reinstate},
               {LEAF(continuation_take), take},
               {LEAF(continuation_push), push},
               {LEAF(continuation_cut), cut}};
  if (call->site->frame_size)
    return NULL; /* the running procedure's slots would have to move too */
  for (size_t i = 0; i < COUNT_OF(moves); i++)
    if (moves[i].leaf == call->primitive->leaf) return moves[i].write;
  return NULL;
}
