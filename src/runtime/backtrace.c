/* Walks the stack and the frames beyond it to record a backtrace. */
#include "runtime/backtrace.h"

#include "runtime/condition.h"
#include "runtime/object.h"
#include "runtime/stack.h"

enum { BRIEF_FRAME_LIMIT = 256, RECENT_ENTRY_LIMIT = 4096, OLDEST_ENTRY_LIMIT = 64 };

/* Entries past the recent ones go round a ring, so that the oldest are left in it at the end. */
struct recorder {
  ARRAY(struct backtrace_entry) recent;
  struct backtrace_entry oldest[OLDEST_ENTRY_LIMIT];
  size_t oldest_count;
  struct backtrace_entry *last;
  uint64_t skipped;
};

static void record_frame(instance *rt, struct recorder *recorder, const struct site *site,
                         const value *slots) {
  uint64_t trail = site->trail_location == TRAIL_IN_SLOT ? slots[site->trail].bits : site->trail;
  if (site == &failed_frame_site) {
    site = (const struct site *)(uintptr_t)slots[FAILED_SITE_SLOT].bits;
    trail = slots[FAILED_TRAIL_SLOT].bits;
  }
  struct backtrace_entry *last = recorder->last;
  if (last && last->site == site && last->trail == trail) {
    last->count++;
    return;
  }
  struct backtrace_entry entry = {site, trail, 1};
  if (recorder->recent.count < RECENT_ENTRY_LIMIT) {
    PUSH(&rt->scratch, recorder->recent, entry);
    recorder->last = &LAST(recorder->recent);
    return;
  }
  recorder->last = &recorder->oldest[recorder->oldest_count % OLDEST_ENTRY_LIMIT];
  if (recorder->oldest_count++ >= OLDEST_ENTRY_LIMIT) recorder->skipped += recorder->last->count;
  *recorder->last = entry;
}

/* Gives false if it stopped at `limit` frames. */
static bool record_frames(instance *rt, struct recorder *recorder, size_t limit) {
  for (const value *frame = rt->stack_pointer; frame != rt->stack->base;) {
    if (!limit--) return false;
    const struct site *site = frame_site(rt, frame);
    record_frame(rt, recorder, site, frame + 1);
    frame += 1 + site->frame_size;
  }
  value next = rt->roots[ROOT_CONTINUATION], suspended = rt->roots[ROOT_SUSPENDED];
  for (;; next = car(car(suspended)), suspended = cdr(suspended)) {
    while (is_true(next)) {
      if (!limit--) return false;
      const struct frame_object *frame = as_object(next);
      record_frame(rt, recorder, site_at(rt, frame->return_address), frame->slots);
      next = frame->next;
    }
    if (is_null(suspended)) return true;
  }
}

value backtrace_capture(instance *rt, bool whole) {
  struct arena_mark mark = arena_mark(&rt->scratch);
  struct recorder recorder;
  memset(&recorder.recent, 0, sizeof recorder.recent);
  recorder.oldest_count = recorder.skipped = 0;
  recorder.last = NULL;
  bool complete = record_frames(rt, &recorder, whole ? SIZE_MAX : BRIEF_FRAME_LIMIT);
  if (!complete || recorder.skipped)
    PUSH(&rt->scratch, recorder.recent, (struct backtrace_entry){.count = recorder.skipped});
  size_t first = recorder.skipped ? recorder.oldest_count - OLDEST_ENTRY_LIMIT : 0;
  for (size_t i = first; i < recorder.oldest_count; i++)
    PUSH(&rt->scratch, recorder.recent, recorder.oldest[i % OLDEST_ENTRY_LIMIT]);

  size_t size = recorder.recent.count * sizeof(struct backtrace_entry);
  value result = make_object(rt, OBJECT_BACKTRACE, sizeof(struct backtrace) + size);
  struct backtrace *backtrace = as_object(result);
  backtrace->count = recorder.recent.count;
  if (size) memcpy(backtrace->entries, recorder.recent.items, size);
  if (!is_young(rt, result.bits)) heap_remember_object(rt, result);
  arena_release(&rt->scratch, mark);
  return result;
}

void attach_backtrace(instance *rt, value raised) {
  if (!is_object(raised, OBJECT_CONDITION) || is_true(as_condition(raised)->backtrace)) return;
  int64_t kind = fixnum_value(as_condition(raised)->kind);
  bool whole = is_null(rt->roots[ROOT_HANDLERS]) || kind >= CONDITION_STACK;
  heap_store(rt, &as_condition(raised)->backtrace, backtrace_capture(rt, whole));
}
