/* The Scheme stack: its memory, its limit and its watermark. */
#include "runtime/stack.h"

#include "runtime/condition.h"
#include "runtime/extent.h"
#include "system/system.h"

enum {
  /* Past the limit: two frames, and whatever a signal handler of the host needs. */
  STACK_SLACK = 2 * FRAME_SIZE_LIMIT * WORD_SIZE + (1 << 20),
  FIRST_STEP = 1 << 16,
  SHALLOW_SIZE = 1 << 13,
  /* Words between the top and a new watermark. Passing it costs about as much as scanning these. */
  WATERMARK_DISTANCE = 512,
  /* A handler of an overflow has one part in so many of the limit, and a few may be nested. */
  PARTS_FOR_HANDLER = 16,
  NESTED_OVERFLOWS = 4,
};

const struct site failed_frame_site = {.frame_size = FAILED_FRAME_SIZE};

/* Under full history most of a frame's weight is its call records, which are in the heap. */
static size_t allowance(const instance *rt) {
  enum { FULL_FRAME_WEIGHT = 16 };
  return rt->options.stack_limit / (rt->options.history == HISTORY_FULL ? FULL_FRAME_WEIGHT : 1);
}

static size_t handler_room(size_t limit) { return limit / PARTS_FOR_HANDLER; }

/* The most that the frames on the stack can ever take, with a given limit. */
static size_t ceiling(size_t limit) { return limit + NESTED_OVERFLOWS * handler_room(limit); }

static size_t extents_weight(const struct extent *extent) {
  return (size_t)fixnum_value(extent->weight);
}

/* Gives false if the system refuses the memory. */
static bool set_limit(instance *rt, size_t size) {
  struct stack *stack = rt->stack;
  if (size > allowance(rt) + stack->grace) size = allowance(rt) + stack->grace;
  if (size > ceiling(allowance(rt))) size = ceiling(allowance(rt));
  size_t needed = round_to_huge_pages(size + STACK_SLACK);
  if (needed > stack->committed) {
    if (!memory_commit(stack->mapping + stack->mapping_size - needed, needed)) return false;
    stack->committed = needed;
  }
  stack->limit = (uintptr_t)stack->base - size;
  return true;
}

void stack_create(instance *rt) {
  struct stack *stack = rt->stack = NEW(&rt->permanent, struct stack);
  stack->mapping_size = round_to_huge_pages(ceiling(rt->options.stack_limit) + STACK_SLACK);
  stack->mapping = memory_reserve_addresses(stack->mapping_size);
  if (!stack->mapping) raise_out_of_memory(rt);
  stack->base = (value *)(stack->mapping + stack->mapping_size) - 1;
  if (!set_limit(rt, FIRST_STEP)) raise_out_of_memory(rt);
  stack_reset(rt);
}

void stack_destroy(instance *rt) {
  if (rt->stack && rt->stack->mapping) memory_release(rt->stack->mapping, rt->stack->mapping_size);
}

void stack_set_addresses(instance *rt, struct return_addresses addresses, struct unit *unit) {
  static const struct slot_set chain = {.bits = 1};
  struct stack *stack = rt->stack;
  *stack->base = stack->barrier = (value){(uintptr_t)addresses.barrier};
  stack->resuming = (value){(uintptr_t)addresses.resuming};
  stack->failed = (value){(uintptr_t)addresses.failed};
  stack->resuming_site =
      (struct site){.frame_size = RESUMING_FRAME_WORDS - 1, .live_slots = &chain, .unit = unit};
}

static noreturn void raise_overflow(instance *rt) {
  raise_at(rt, CONDITION_STACK, (struct span){0}, NULL,
           "stack overflow: recursion went past the limit of %s",
           memory_size_text(&rt->scratch, rt->options.stack_limit));
}

/* What a handler needs past the limit, on top of `load` bytes. */
static size_t grace_for(const instance *rt, size_t load) {
  size_t needed = load + handler_room(allowance(rt));
  return needed > allowance(rt) ? needed - allowance(rt) : 0;
}

bool stack_make_room(instance *rt, value extent) {
  size_t used = (size_t)fixnum_value(as_extent(extent)->position) * WORD_SIZE;
  if (used + handler_room(allowance(rt)) > ceiling(allowance(rt))) return false;
  rt->stack->grace = grace_for(rt, used + extents_weight(as_extent(extent)));
  instance_request_attention(rt);
  return true;
}

static void withdraw_grace(instance *rt, size_t load) {
  struct stack *stack = rt->stack;
  size_t grace = grace_for(rt, load + stack_depth_in_heap(rt) * WORD_SIZE);
  if (grace < stack->grace) stack->grace = grace;
  set_limit(rt, (uintptr_t)stack->base - stack->limit);
}

void stack_extend(instance *rt) {
  struct stack *stack = rt->stack;
  size_t used = (size_t)((char *)stack->base - (char *)rt->stack_pointer);
  size_t load = used + extents_weight(current_extent(rt));
  if (stack->grace) withdraw_grace(rt, load);
  if (load <= (uintptr_t)stack->base - stack->limit) return;
  instance_fit_limits(rt);
  if (load > allowance(rt) + stack->grace || used > ceiling(allowance(rt))) raise_overflow(rt);
  if ((uintptr_t)rt->stack_pointer >= stack->limit) return;
  if ((uintptr_t)stack->base - stack->limit == FIRST_STEP)
    memory_prefer_huge_pages(stack->mapping, stack->mapping_size - HUGE_PAGE_SIZE);
  if (!set_limit(rt, 2 * used))
    raise_at(rt, CONDITION_STACK, (struct span){0}, NULL,
             "stack overflow: the system refuses the memory for recursion past %s",
             memory_size_text(&rt->scratch, used));
}

size_t stack_peak(const instance *rt) {
  const struct stack *stack = rt->stack;
  const value *word = (const value *)(stack->limit - (size_t)FRAME_SIZE_LIMIT * WORD_SIZE);
  while (word < stack->base && !word->bits) word++;
  return (size_t)(stack->base - word) * WORD_SIZE;
}

value stack_position(instance *rt) {
  const value *below = rt->stack_pointer + 1 + frame_site(rt, rt->stack_pointer)->frame_size;
  return make_fixnum((int64_t)stack_depth_in_heap(rt) + (rt->stack->base - below));
}

void stack_plant_watermark(instance *rt) {
  struct stack *stack = rt->stack;
  stack_move_watermark(stack, stack->base);
  value *frame = rt->stack_pointer;
  if (stack->base - frame < 2 * (ptrdiff_t)WATERMARK_DISTANCE) return;
  while (frame < rt->stack_pointer + WATERMARK_DISTANCE)
    frame += 1 + site_at(rt, *frame)->frame_size;
  stack_move_watermark(stack, frame);
}

size_t stack_safe_depth(const instance *rt) {
  enum { PARTS = 10 };
  return allowance(rt) / PARTS / WORD_SIZE;
}

void stack_review_depth(instance *rt) {
  size_t load = stack_depth_in_heap(rt) * WORD_SIZE + extents_weight(current_extent(rt));
  if (load > allowance(rt) + rt->stack->grace) raise_overflow(rt);
  stack_review_shallowness(rt);
}

size_t stack_shallow_size(const instance *rt) {
  size_t share = stack_safe_depth(rt) * WORD_SIZE;
  return share < SHALLOW_SIZE ? share : SHALLOW_SIZE;
}

void stack_review_shallowness(instance *rt) {
  size_t size = stack_shallow_size(rt);
  rt->shallow_check =
      stack_depth_in_heap(rt) * WORD_SIZE > size ? UINTPTR_MAX : (uintptr_t)rt->stack->base - size;
}

void stack_fail_top_frame(instance *rt) {
  value *frame = rt->stack_pointer;
  if (frame == rt->stack->base) return;
  stack_move_watermark(rt->stack, rt->stack->base);
  const struct site *site = site_at(rt, *frame);
  if (site == &failed_frame_site) return;
  uint64_t trail = site->trail;
  if (site->trail_location == TRAIL_IN_SLOT) trail = frame[1 + trail].bits;
  if (site->trail_location == TRAIL_IN_REGISTER) trail = rt->registers[trail];
  frame += (ptrdiff_t)site->frame_size - FAILED_FRAME_SIZE;
  frame[0] = rt->stack->failed;
  frame[1 + FAILED_SITE_SLOT] = (value){(uintptr_t)site};
  frame[1 + FAILED_TRAIL_SLOT] = (value){trail};
  rt->stack_pointer = frame;
}

void stack_drop_failed_frame(instance *rt) {
  value *frames = &rt->roots[ROOT_CONTINUATION];
  if (rt->stack_pointer == rt->stack->base)
    *frames = ((struct frame_object *)as_object(*frames))->next;
  else
    rt->stack_pointer += 1 + FAILED_FRAME_SIZE;
}

void stack_trim(instance *rt) {
  struct stack *stack = rt->stack;
  if ((uintptr_t)stack->base - stack->limit <= HUGE_PAGE_SIZE) return;
  memory_discard(stack->mapping, stack->mapping_size - HUGE_PAGE_SIZE);
  set_limit(rt, FIRST_STEP);
  instance_request_attention(rt); /* which brings the checks up to date */
}
