/* Sequences for the commonest moves between the stack and the heap: those of a few small frames.
 *
 * Each does just what its namesake in runtime/continuation.c would, and jumps to `other` with
 * nothing but garbage made in any other case. They use only registers that a call of C would lose,
 * and not that of a result.
 *
 * In the loops that copy a frame, the tops of the stack and the heap move a word at a time. They
 * then follow from predicted branches, and what comes next need not wait for the frame's size. */
#include "backend/native/emitter.h"

#include "runtime/continuation.h"
#include "runtime/extent.h"

enum { LARGEST_MOVE = 64 * WORD_SIZE };

_Static_assert(LARGEST_MOVE / WORD_SIZE * sizeof(struct frame_object) <= HEAP_SLACK,
               "one check of the heap covers it");

#define END register_operand(FIRST_LEAF_REGISTER + 2)
#define WORK register_operand(FIRST_LEAF_REGISTER + 3)
#define LINK register_operand(FIRST_LEAF_REGISTER + 4)
#define NO_FRAMES immediate_value(FALSE_VALUE)
#define CONTINUATION INSTANCE_FIELD(roots[ROOT_CONTINUATION])
#define EXTENT INSTANCE_FIELD(roots[ROOT_EXTENT])
#define FRAME_FIELD(base, tag, member)                                                             \
  memory_at(base, (int64_t)offsetof(struct frame_object, member) - (tag))
#define STACK_FIELD(base, member) memory_at(base, offsetof(struct stack, member))

static struct operand address(const void *pointer) { return immediate((intptr_t)pointer); }

/* Makes the first of the frames the top of the stack. */
static void lay_frame(struct sequencer *s) {
  label again = s->new_label(s);
  add_move(s, WORK, FRAME_FIELD(MOVED_FRAMES, TAG_OBJECT, header));
  add_change(s, OP_SHIFT_RIGHT, WORK, HEADER_SIZE_SHIFT);
  add_change(s, OP_SUBTRACT, WORK, FRAME_OVERHEAD);
  add_move(s, STACK_TOP, FRAME_BELOW);
  s->bind(s, again);
  add_operation(s, OP_PUSH, NO_OPERAND,
                indexed(memory_at(MOVED_FRAMES, FRAME_OVERHEAD - WORD_SIZE - TAG_OBJECT), WORK),
                NO_OPERAND);
  add_change(s, OP_SUBTRACT, WORK, WORD_SIZE);
  s->jump(s, when(WORK, IF_NOT_EQUAL, immediate(0)), again);
}

void add_frame_restoration(struct emitter *e) {
  lay_frame(&e->s);
  add_move(&e->s, WORK, FRAME_FIELD(MOVED_FRAMES, TAG_OBJECT, next));
  add_move(&e->s, CONTINUATION, WORK);
}

static void load_resuming_address(struct sequencer *s, struct operand to) {
  add_move(s, to, INSTANCE_FIELD(stack));
  add_move(s, to, STACK_FIELD(to, resuming));
}

void add_frame_resumption(struct emitter *e, label other) {
  struct sequencer *s = &e->s;
  label alone = s->new_label(s);
  s->jump(s, when(FRAME_BELOW, IF_BELOW, INSTANCE_FIELD(stack_check)), other);
  add_move(s, WORK, FRAME_FIELD(MOVED_FRAMES, TAG_OBJECT, next));
  s->jump(s, when(WORK, IF_EQUAL, NO_FRAMES), alone);
  add_change(s, OP_SUBTRACT, FRAME_BELOW, (int64_t)RESUMING_FRAME_WORDS * WORD_SIZE);
  add_move(s, memory_at(FRAME_BELOW, WORD_SIZE), WORK);
  load_resuming_address(s, WORK);
  add_move(s, memory_at(FRAME_BELOW, 0), WORK);
  s->bind(s, alone);
  lay_frame(s);
}

static void push(struct emitter *e, label other) {
  struct sequencer *s = &e->s;
  label done = s->new_label(s);
  s->jump(s, when(MOVED_FRAMES, IF_EQUAL, NO_FRAMES), done);
  add_move(s, FRAME_BELOW, STACK_TOP);
  add_frame_resumption(e, other);
  s->bind(s, done);
  add_move(s, SCRATCH, immediate_value(UNSPECIFIED));
}

static void reinstate(struct emitter *e, label other) {
  struct sequencer *s = &e->s;
  s->jump(s, when(MOVED_FRAMES, IF_EQUAL, NO_FRAMES), other);
  add_move(s, FRAME_BELOW, address(e->rt->stack->base));
  add_move(s, WORK, INSTANCE_FIELD(stack));
  add_move(s, STACK_FIELD(WORK, watermark), FRAME_BELOW);
  add_frame_restoration(e);
  add_move(s, SCRATCH, immediate_value(UNSPECIFIED));
}

/* Puts into END the end of a frame. That of a watermark, whose site is huge, is out of bounds. */
static void find_end(struct emitter *e, struct operand frame) {
  _Static_assert(2 * SITE_SPACING == WORD_SIZE, "the table has a word for each place");
  const struct native *native = native_of(e->rt);
  struct sequencer *s = &e->s;
  add_move(s, END, memory_at(frame, 0));
  add_change(s, OP_AND, END, -SITE_SPACING);
  add_operation(s, OP_ADD, END, END, END);
  add_move(s, WORK, immediate((intptr_t)native->sites - 2 * (intptr_t)native->executable));
  add_move(s, END, indexed(memory_at(END, 0), WORK));
  s->add(s, &(struct instruction){.operation = OP_LOAD,
                                  .size = sizeof(uint32_t),
                                  .offset = offsetof(struct site, frame_size),
                                  .count = 2,
                                  .result = END,
                                  .operands = (struct operand[]){END, NO_OPERAND}});
  add_change(s, OP_SHIFT_LEFT, END, __builtin_ctz(WORD_SIZE));
  add_operation(s, OP_ADD, END, END, frame);
  add_change(s, OP_ADD, END, WORD_SIZE);
}

/* Goes on if the frames above FRAME_BELOW are few, and there is room for them. */
static void require_small_move(struct sequencer *s, label other) {
  add_operation(s, OP_ADD, WORK, STACK_TOP, immediate(LARGEST_MOVE));
  s->jump(s, when(WORK, IF_BELOW, FRAME_BELOW), other);
  s->jump(s, when(HEAP_TOP, IF_NOT_BELOW, INSTANCE_FIELD(heap_check)), other);
}

/* Makes an object, in SCRATCH, of the words from `frame` to END, which `frame` then reaches. Its
 * `next` and its depth are left as they are. */
static void allocate_frame(struct sequencer *s, struct operand frame) {
  label again = s->new_label(s);
  add_operation(s, OP_SUBTRACT, WORK, END, frame);
  add_change(s, OP_SHIFT_LEFT, WORK, HEADER_SIZE_SHIFT);
  add_change(s, OP_ADD, WORK, (int64_t)make_header(OBJECT_FRAME, FRAME_OVERHEAD).bits);
  add_move(s, FRAME_FIELD(HEAP_TOP, 0, header), WORK);
  add_operation(s, OP_ADD, SCRATCH, HEAP_TOP, immediate(TAG_OBJECT));
  s->bind(s, again);
  add_move(s, WORK, memory_at(frame, 0));
  add_move(s, memory_at(HEAP_TOP, FRAME_OVERHEAD), WORK);
  add_change(s, OP_ADD, HEAP_TOP, WORD_SIZE);
  add_change(s, OP_ADD, frame, WORD_SIZE);
  s->jump(s, when(frame, IF_NOT_EQUAL, END), again);
  add_change(s, OP_ADD, HEAP_TOP, FRAME_OVERHEAD + OBJECT_ALIGNMENT - WORD_SIZE);
  add_change(s, OP_AND, HEAP_TOP, -OBJECT_ALIGNMENT);
}

/* Only of one frame, and while those in the heap are far from the limit. */
static void capture(struct emitter *e, label other) {
  struct sequencer *s = &e->s;
  label done = s->new_label(s), is_shallow = s->new_label(s);
  add_move(s, FRAME_BELOW, address(e->rt->stack->base));
  add_move(s, SCRATCH, CONTINUATION);
  s->jump(s, when(STACK_TOP, IF_EQUAL, FRAME_BELOW), done);
  require_small_move(s, other);
  find_end(e, STACK_TOP);
  s->jump(s, when(END, IF_NOT_EQUAL, FRAME_BELOW), other);
  add_operation(s, OP_SUBTRACT, FRAME_BELOW, FRAME_BELOW, STACK_TOP);
  s->jump(s, when(SCRATCH, IF_EQUAL, NO_FRAMES), is_shallow);
  add_operation(s, OP_ADD, FRAME_BELOW, FRAME_BELOW, FRAME_FIELD(SCRATCH, TAG_OBJECT, depth));
  s->jump(s, when(FRAME_BELOW, IF_GREATER, fixnum_operand((int64_t)stack_safe_depth(e->rt))),
          other);
  s->bind(s, is_shallow);
  add_move(s, FRAME_FIELD(HEAP_TOP, 0, next), SCRATCH);
  add_move(s, FRAME_FIELD(HEAP_TOP, 0, depth), FRAME_BELOW);
  allocate_frame(s, STACK_TOP);
  add_move(s, CONTINUATION, SCRATCH);
  s->bind(s, done);
}

/* Puts into FRAME_BELOW the place on the stack of an extent's frame. */
static void find_frame(struct emitter *e, struct operand extent, label other) {
  struct sequencer *s = &e->s;
  label found = s->new_label(s);
  add_move(s, END, address(e->rt->stack->base));
  add_operation(s, OP_SUBTRACT, FRAME_BELOW, END,
                memory_at(extent, (int64_t)offsetof(struct extent, position) - TAG_VECTOR));
  add_move(s, WORK, CONTINUATION);
  s->jump(s, when(WORK, IF_EQUAL, NO_FRAMES), found);
  add_operation(s, OP_ADD, FRAME_BELOW, FRAME_BELOW, FRAME_FIELD(WORK, TAG_OBJECT, depth));
  s->jump(s, when(END, IF_BELOW, FRAME_BELOW), other);
  s->bind(s, found);
}

static void cut(struct emitter *e, label other) {
  struct sequencer *s = &e->s;
  struct operand extent = register_operand(FIRST_LEAF_REGISTER);
  find_frame(e, extent, other);
  add_move(s, WORK, INSTANCE_FIELD(stack));
  s->jump(s, when(STACK_FIELD(WORK, watermark), IF_BELOW, FRAME_BELOW), other);
  add_move(s, EXTENT, extent);
  add_move(s, STACK_TOP, FRAME_BELOW);
  add_move(s, SCRATCH, immediate_value(UNSPECIFIED));
}

/* LINK points at the link to fill: at first, the word past the top of the stack. If the last frame
 * is a resuming one, its chain is shared. */
static void take(struct emitter *e, label other) {
  struct sequencer *s = &e->s;
  struct operand frame = register_operand(FIRST_LEAF_REGISTER);
  label next = s->new_label(s), copy = s->new_label(s), last = s->new_label(s);
  label done = s->new_label(s);
  add_move(s, WORK, EXTENT);
  find_frame(e, WORK, other);
  require_small_move(s, other);
  add_move(s, frame, STACK_TOP);
  add_operation(s, OP_SUBTRACT, LINK, STACK_TOP, immediate(WORD_SIZE));
  s->jump(s, when(frame, IF_EQUAL, FRAME_BELOW), last);

  s->bind(s, next);
  find_end(e, frame);
  s->jump(s, when(END, IF_BELOW, FRAME_BELOW), copy);
  s->jump(s, when(END, IF_NOT_EQUAL, FRAME_BELOW), other);
  load_resuming_address(s, WORK);
  add_move(s, SCRATCH, memory_at(frame, WORD_SIZE));
  s->jump(s, when(WORK, IF_EQUAL, memory_at(frame, 0)), done);
  s->bind(s, copy);
  add_move(s, FRAME_FIELD(HEAP_TOP, 0, depth), immediate(0));
  allocate_frame(s, frame);
  add_move(s, memory_at(LINK, 0), SCRATCH);
  add_operation(s, OP_ADD, LINK, SCRATCH, immediate(FRAME_FIELD(SCRATCH, TAG_OBJECT, next).bits));
  s->jump(s, when(frame, IF_NOT_EQUAL, FRAME_BELOW), next);
  s->bind(s, last);
  add_move(s, SCRATCH, NO_FRAMES);

  s->bind(s, done);
  add_move(s, memory_at(LINK, 0), SCRATCH);
  add_move(s, SCRATCH, memory_at(STACK_TOP, -WORD_SIZE));
  add_move(s, STACK_TOP, FRAME_BELOW);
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
