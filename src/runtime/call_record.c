/* Makes call records, counts the turns of loops, and thins chains. */
#include "runtime/call_record.h"

#include "runtime/object.h"

/* Thinning copies up to KEPT_CALLS records, so it waits until as many more have come. */
enum { THINNING_LENGTH = 2 * KEPT_CALLS };

static inline value make_record(instance *rt, struct call_record record) {
  int64_t before =
      is_vector(record.earlier) ? fixnum_value(as_call_record(record.earlier)->length) : 0;
  record.length = make_fixnum(before + 1);
  size_t size = align_object(sizeof(struct vector) + sizeof record);
  struct vector *vector = heap_allocate(rt, size, CONTENTS_TRACED);
  ((value *)vector)[size / WORD_SIZE - 1] = make_fixnum(0); /* any padding */
  vector->length = make_fixnum(sizeof record / WORD_SIZE);
  *(struct call_record *)vector->items = record;
  return tag_pointer(vector, TAG_VECTOR);
}

static bool is_in_loop(const struct call_record *record) {
  return fixnum_value(record->loop) != NO_LOOP;
}

/* Whether a later record of the same unbroken run of loops stands for this one. */
static bool is_superseded(const struct kept_calls *kept, const struct call_record *record) {
  for (size_t i = kept->count; is_in_loop(record) && i-- && is_in_loop(kept->items[i]);)
    if (same(kept->items[i]->loop, record->loop) &&
        !fixnum_value(kept->items[i]->turn) == !fixnum_value(record->turn))
      return true;
  return false;
}

void select_calls(value trail, struct kept_calls *kept) {
  size_t calls = kept->count = 0;
  for (; is_vector(trail); trail = as_call_record(trail)->earlier) {
    const struct call_record *record = as_call_record(trail);
    if (calls >= RECENT_CALLS && is_superseded(kept, record)) continue;
    if (kept->count == KEPT_CALLS) break;
    kept->items[kept->count++] = record;
    calls += is_true(record->arguments);
  }
  kept->truncated = !is_fixnum(trail);
}

static value thin(instance *rt, value trail) {
  struct kept_calls kept;
  select_calls(trail, &kept);
  trail = kept.truncated ? TRUE_VALUE : make_fixnum(0);
  while (kept.count) {
    struct call_record copy = *kept.items[--kept.count];
    copy.earlier = trail;
    trail = make_record(rt, copy);
  }
  return trail;
}

value note_call(instance *rt, value trail, value name, value arguments) {
  return make_record(rt,
                     (struct call_record){.earlier = trail, .name = name, .arguments = arguments});
}

static value next_turn(value trail, value loop) {
  for (; is_vector(trail) && is_in_loop(as_call_record(trail));
       trail = as_call_record(trail)->earlier)
    if (same(as_call_record(trail)->loop, loop))
      return make_fixnum(fixnum_value(as_call_record(trail)->turn) + 1);
  return make_fixnum(1);
}

/* Code that takes no arguments of its own, such as the body of a guard, has no running record. */
static struct call_record running_record(value trail) {
  if (is_vector(trail) && !fixnum_value(as_call_record(trail)->code)) return *as_call_record(trail);
  return (struct call_record){.earlier = trail, .name = FALSE_VALUE, .arguments = FALSE_VALUE};
}

value note_scope(instance *rt, value trail, value scope) {
  struct call_record record = running_record(trail);
  record.scope = scope;
  return make_record(rt, record);
}

static value leave(instance *rt, value trail, value code, value loop, bool is_turn) {
  struct call_record record = running_record(trail);
  record.code = code;
  record.loop = loop;
  if (is_turn) record.turn = next_turn(record.earlier, loop);
  value result = make_record(rt, record);
  return fixnum_value(as_call_record(result)->length) < THINNING_LENGTH ? result : thin(rt, result);
}

value note_tail_call(instance *rt, value trail, value code, value loop) {
  return leave(rt, trail, code, loop, fixnum_value(loop) != NO_LOOP);
}

value note_loop_entry(instance *rt, value trail, value code, value loop) {
  return leave(rt, trail, code, loop, false);
}
