#include "runtime/continuation.h"

#include "runtime/extent.h"

/* Frames are a few words long: a call to memmove would cost more than the copy. `to` is not below
 * `from`, unless they are apart. */
static inline void copy_words(value *to, const value *from, size_t count) {
  while (count--) ((volatile value *)to)[count].bits = from[count].bits;
}

static inline size_t top_words(const instance *rt) {
  return 1 + frame_site(rt, rt->stack_pointer)->frame_size;
}

/* Puts the running procedure's frame, of `words` words, just above `below`. */
static inline void move_top_frame(instance *rt, value *below, size_t words) {
  value *from = rt->stack_pointer, *to = rt->stack_pointer = below - words;
  if (to >= from)
    copy_words(to, from, words);
  else
    for (size_t i = 0; i < words; i++) ((volatile value *)to)[i].bits = from[i].bits;
}

/* Lays the first of `frames` at the base of the stack, with the `kept` words that are on top of
 * the stack above it. */
static inline void restore_frame(instance *rt, value frames, size_t kept) {
  const struct frame_object *frame = as_object(frames);
  value *bottom = rt->stack->base - frame_words(frame);
  move_top_frame(rt, bottom, kept);
  copy_words(bottom, &frame->return_address, frame_words(frame));
  rt->roots[ROOT_CONTINUATION] = frame->next;
}

/* Lays the first of `frames` on `below`, with a resuming frame between them for the others. */
static inline void resume_frame(instance *rt, value frames, value *below, size_t kept) {
  const struct frame_object *frame = as_object(frames);
  value *top = is_true(frame->next) ? below - RESUMING_FRAME_WORDS : below;
  move_top_frame(rt, top - frame_words(frame), kept);
  copy_words(top - frame_words(frame), &frame->return_address, frame_words(frame));
  if (top == below) return;
  top[0] = rt->stack->resuming;
  top[1] = frame->next;
}

bool continuation_return(instance *rt) {
  value *top = rt->stack_pointer;
  if (top == rt->stack->base) {
    if (!is_true(rt->roots[ROOT_CONTINUATION])) return false;
    restore_frame(rt, rt->roots[ROOT_CONTINUATION], 0);
  } else if (top == rt->stack->watermark) {
    stack_plant_watermark(rt);
  } else {
    /* A chain may begin with a resuming frame, and so on, with no code between to check. */
    if ((uintptr_t)top < rt->stack->limit) stack_extend(rt);
    resume_frame(rt, top[1], top + RESUMING_FRAME_WORDS, 0);
  }
  return true;
}

/* Frames come back from the heap one at a time, so such a frame lies on what brings them back. */
bool continuation_may_share_top(const instance *rt) {
  const value *below = rt->stack_pointer + top_words(rt);
  return below == rt->stack->base || frame_site(rt, below) == &rt->stack->resuming_site;
}

/* Copies a frame, which starts at its return address, and puts the copy in `*link`. */
static inline struct frame_object *copy_frame(instance *rt, const value *frame, size_t words,
                                              value *link) {
  size_t size = FRAME_OVERHEAD + words * WORD_SIZE;
  struct frame_object *copy = heap_allocate(rt, align_object(size), CONTENTS_RAW);
  *copy =
      (struct frame_object){make_header(OBJECT_FRAME, size), FALSE_VALUE, make_fixnum(0), *frame};
  copy_words(copy->slots, frame + 1, words - 1);
  *link = tag_pointer(copy, TAG_OBJECT);
  if (!is_young(rt, (uintptr_t)copy)) heap_remember_object(rt, *link);
  return copy;
}

/* Copies the frames from `first` to the base, and chains them to those already in the heap. */
static inline value copy_frames_to_heap(instance *rt, const value *first) {
  const value *base = rt->stack->base;
  size_t older_depth = stack_depth_in_heap(rt);
  if (older_depth > stack_safe_depth(rt)) stack_review_depth(rt);
  value chain = FALSE_VALUE, *link = &chain;
  for (const value *frame = first; frame != base;) {
    struct frame_object *copy = copy_frame(rt, frame, 1 + site_at(rt, *frame)->frame_size, link);
    copy->depth = make_fixnum((int64_t)older_depth + (base - frame));
    link = &copy->next;
    frame += frame_words(copy);
  }
  *link = rt->roots[ROOT_CONTINUATION];
  return chain;
}

value continuation_capture(instance *rt) {
  struct stack *stack = rt->stack;
  stack_move_watermark(stack, stack->base);
  size_t kept = top_words(rt);
  if (rt->stack_pointer + kept != stack->base) {
    rt->roots[ROOT_CONTINUATION] = copy_frames_to_heap(rt, rt->stack_pointer + kept);
    move_top_frame(rt, stack->base, kept);
  }
  return rt->roots[ROOT_CONTINUATION];
}

value continuation_copy(instance *rt) {
  stack_move_watermark(rt->stack, rt->stack->base);
  return copy_frames_to_heap(rt, rt->stack_pointer);
}

static inline void reinstate(instance *rt, value frames, size_t kept) {
  struct stack *stack = rt->stack;
  stack_move_watermark(stack, stack->base);
  rt->roots[ROOT_CONTINUATION] = frames;
  if (is_true(frames))
    restore_frame(rt, frames, kept);
  else
    move_top_frame(rt, stack->base, kept);
}

value continuation_reinstate(instance *rt, value frames) {
  reinstate(rt, frames, top_words(rt));
  return UNSPECIFIED;
}

static size_t position_of(value extent) {
  return (size_t)fixnum_value(as_extent(extent)->position);
}

/* Each extent is located once, and so a run of jumps outward walks the chain once. */
value continuation_locate(instance *rt, value extent, value frames) {
  for (; is_fixnum(as_extent(extent)->frames); extent = as_extent(extent)->outer) {
    if (position_of(extent) > chain_depth(frames)) continue;
    while (chain_depth(frames) > position_of(extent))
      frames = ((struct frame_object *)as_object(frames))->next;
    heap_store(rt, &as_extent(extent)->frames, frames);
  }
  return UNSPECIFIED;
}

/* Where an extent's frame is on the stack, or NULL if it is in the heap and not the first there. */
static inline value *frame_of(const instance *rt, value extent) {
  size_t in_heap = stack_depth_in_heap(rt);
  return position_of(extent) < in_heap ? NULL : rt->stack->base - (position_of(extent) - in_heap);
}

static inline void cut(instance *rt, value extent, size_t kept) {
  value *frame = frame_of(rt, extent);
  if (frame) {
    if (rt->stack->watermark < frame) stack_move_watermark(rt->stack, frame);
    move_top_frame(rt, frame, kept);
  } else {
    if (is_fixnum(as_extent(extent)->frames))
      continuation_locate(rt, rt->roots[ROOT_EXTENT], rt->roots[ROOT_CONTINUATION]);
    reinstate(rt, as_extent(extent)->frames, kept);
  }
  rt->roots[ROOT_EXTENT] = extent;
}

value continuation_cut(instance *rt, value extent) {
  cut(rt, extent, top_words(rt));
  return UNSPECIFIED;
}

/* Handlers that each raise the condition again may use up all the room. Then the extents inside the
 * next one go too, so that none of the others is called twice. */
void continuation_abandon(instance *rt) {
  value extent = rt->roots[ROOT_EXTENT];
  while (!stack_make_room(rt, extent)) {
    const struct extent *full = as_extent(extent);
    bool is_inside_handler = is_true(full->handler) && !same(full->handler, extent);
    extent = is_inside_handler ? full->handler : full->outer;
  }
  cut(rt, extent, 0);
}

/* If the last frame is a resuming one, its chain is shared and not copied. That is what keeps a
 * generator from paying again for the frames that have not run since it last stopped. */
static inline value *take_frame(instance *rt, const value *frame, size_t words, bool is_last,
                                value *link) {
  if (!is_last || !same(*frame, rt->stack->resuming))
    return &copy_frame(rt, frame, words, link)->next;
  *link = frame[1];
  return NULL;
}

value continuation_take(instance *rt) {
  struct stack *stack = rt->stack;
  value extent = rt->roots[ROOT_EXTENT], chain = FALSE_VALUE, *link = &chain;
  size_t kept = top_words(rt);
  value *own = frame_of(rt, extent), *end = own ? own : stack->base;
  if (stack->watermark < end) stack_move_watermark(stack, end);
  for (const value *frame = rt->stack_pointer + kept; frame != end;) {
    size_t words = 1 + site_at(rt, *frame)->frame_size;
    link = take_frame(rt, frame, words, frame + words == own, link);
    frame += words;
  }
  if (own) {
    move_top_frame(rt, own, kept);
    return chain;
  }
  value rest = rt->roots[ROOT_CONTINUATION];
  while (chain_depth(rest) > position_of(extent)) {
    const struct frame_object *frame = as_object(rest);
    rest = frame->next;
    link = take_frame(rt, &frame->return_address, frame_words(frame),
                      chain_depth(rest) == position_of(extent), link);
  }
  reinstate(rt, rest, kept);
  return chain;
}

value continuation_push(instance *rt, value frames) {
  if (!is_true(frames)) return UNSPECIFIED;
  size_t kept = top_words(rt);
  value *below = rt->stack_pointer + kept;
  if ((uintptr_t)below < rt->stack->limit) stack_extend(rt);
  resume_frame(rt, frames, below, kept);
  return UNSPECIFIED;
}
