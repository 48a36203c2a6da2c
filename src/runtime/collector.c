/* Runs the passes of a collection, and finds the roots for each. */
#include "runtime/collector.h"

#include "runtime/backtrace.h"
#include "runtime/stack.h"
#include "runtime/symbol.h"
#include "runtime/unit.h"

/* Garbage up to one part in so many of the old objects is not worth moving the rest for. */
enum { PARTS_WORTH_COMPACTING = 4 };

static void visit_range(struct collector *gc, value *start, const value *end) {
  for (; start < end; start++) collector_visit(gc, start);
}

static void visit_unit(struct collector *gc, struct unit *unit) {
  if (gc->pass == &marking) mark_unit(gc, unit);
}

/* Under full history a trail is a value, and compiled code lists it among the live slots. */
static void visit_recorded_site(struct collector *gc, const struct site *site, uint64_t *trail) {
  visit_unit(gc, site->unit);
  if (gc->rt->options.history == HISTORY_FULL) collector_visit(gc, (value *)trail);
}

/* `slots` are those of the set's own word, and its next word's are `stride` further on. */
static void visit_slots(struct collector *gc, const struct slot_set *set, value *slots,
                        size_t stride) {
  for (uint64_t bits = set->bits; bits; bits &= bits - 1)
    collector_visit(gc, &slots[__builtin_ctzll(bits)]);
  if (set->branches[0]) visit_slots(gc, set->branches[0], slots + stride, 2 * stride);
  if (set->branches[1]) visit_slots(gc, set->branches[1], slots + 2 * stride, 2 * stride);
}

static void visit_frame(struct collector *gc, const struct site *site, value *slots) {
  if (site == &failed_frame_site) {
    visit_recorded_site(gc, (const struct site *)(uintptr_t)slots[FAILED_SITE_SLOT].bits,
                        &slots[FAILED_TRAIL_SLOT].bits);
    return;
  }
  visit_unit(gc, site->unit);
  if (site->live_slots) visit_slots(gc, site->live_slots, slots, SLOTS_PER_WORD);
}

void collector_scan_apart(struct collector *gc, value object) {
  if (object_kind(object) == OBJECT_FRAME) {
    struct frame_object *frame = as_object(object);
    collector_visit(gc, &frame->next);
    visit_frame(gc, site_at(gc->rt, frame->return_address), frame->slots);
  } else if (object_kind(object) == OBJECT_BACKTRACE) {
    struct backtrace *backtrace = as_object(object);
    for (size_t i = 0; i < backtrace->count; i++) {
      struct backtrace_entry *entry = &backtrace->entries[i];
      if (entry->site) visit_recorded_site(gc, entry->site, &entry->trail);
      collector_visit(gc, &entry->variables);
    }
  } else if (gc->pass == &relocating) {
    struct ephemeron *ephemeron = as_object(object);
    visit_range(gc, &ephemeron->key, &ephemeron->datum + 1);
  } else {
    weak_note_ephemeron(gc, object);
  }
}

/* A raw object starts with a header, or else with the length of a bytevector. */
void collector_scan_raw(struct collector *gc, const char *start, const char *end) {
  while (start < end) {
    value object = tag_pointer(start, is_fixnum(*(value *)start) ? TAG_BYTEVECTOR : TAG_OBJECT);
    if (is_scanned_apart(object)) collector_scan_apart(gc, object);
    start += object_size(object);
  }
}

static void visit_stack(struct collector *gc) {
  instance *rt = gc->rt;
  const value *end = is_major(gc) ? rt->stack->base : rt->stack->watermark;
  value *frame = rt->stack_pointer;
  uint32_t registers = frame == rt->stack->base ? 0 : frame_site(rt, frame)->live_registers;
  for (; registers; registers &= registers - 1)
    collector_visit(gc, (value *)&rt->registers[__builtin_ctz(registers)]);
  while (frame != end) {
    const struct site *site = frame_site(rt, frame);
    visit_frame(gc, site, frame + 1);
    frame += 1 + site->frame_size;
  }
  stack_plant_watermark(rt);
}

static void visit_anchors(struct collector *gc, struct arena *arena) {
  const struct anchor *end = is_major(gc) ? NULL : arena->old_anchors;
  for (const struct anchor *anchor = arena->anchors; anchor != end; anchor = anchor->older)
    collector_visit(gc, anchor->slot);
  arena->old_anchors = arena->anchors;
}

static void mark_rooted_units(struct collector *gc) {
  const struct units *units = gc->rt->units;
  for (struct unit *unit = units->all; unit; unit = unit->next)
    if (unit->permanent || gc->rt->rooted_arena) mark_unit(gc, unit);
  for (size_t i = 0; i < units->held.capacity; i++)
    if (units->held.entries[i].pointer) mark_unit(gc, units->held.entries[i].pointer);
}

/* Each slot is visited once, as relocating needs. */
static void visit_roots(struct collector *gc) {
  instance *rt = gc->rt;
  visit_range(gc, rt->roots, rt->roots + ROOT_COUNT);
  for (struct handle_table *table = rt->handles; table < rt->handles + HANDLE_KIND_COUNT; table++)
    for (size_t i = 0; i < table->count; i++) collector_visit(gc, &table->entries[i].item);
  for (struct arena *arena = rt->rooted_arena; arena; arena = arena->outer_rooted)
    visit_anchors(gc, arena);
  visit_stack(gc);
  if (gc->pass == &marking)
    mark_rooted_units(gc);
  else
    visit_range(gc, rt->slots, rt->slots + rt->units->slot_count);
}

static void run_finalizers(struct collector *gc) {
  struct heap *heap = gc->heap;
  size_t kept = is_major(gc) ? 0 : heap->old_finalizer_count;
  for (size_t i = kept; i < heap->finalizers.count; i++) {
    struct finalizer finalizer = heap->finalizers.items[i];
    if (!collector_has_reached(gc, finalizer.object)) {
      finalizer.finalize(gc->rt, finalizer.data);
      continue;
    }
    collector_visit(gc, &finalizer.object);
    heap->finalizers.items[kept++] = finalizer;
  }
  heap->finalizers.count = heap->old_finalizer_count = kept;
}

/* The tables beside the heap lose the objects that have not been reached, and follow the others. */
static void follow_side_tables(struct collector *gc) {
  weak_settle(gc);
  run_finalizers(gc);
  identities_follow(gc);
}

void collect_young(instance *rt) {
  struct heap *heap = rt->heap;
  struct collector gc = {.rt = rt, .heap = heap, .pass = &promoting};
  visit_roots(&gc);
  visit_remembered_slots(&gc);
  collector_scan(&gc);
  follow_side_tables(&gc);
  /* A stale pointer then leads to nonsense at once, not to a copy that looks right. */
  if (rt->options.stress) memset(heap->nursery, 0xdb, (size_t)(rt->heap_top - heap->nursery));
  rt->heap_top = heap->nursery;
}

void collect_old(instance *rt, bool must_compact) {
  struct heap *heap = rt->heap;
  struct collector gc = {.rt = rt, .heap = heap, .pass = &marking};
  clear_marks(heap);
  weak_hide_tables(&gc);
  visit_roots(&gc);
  collector_scan(&gc);
  follow_side_tables(&gc);
  sweep_large_objects(heap);
  units_sweep(rt);
  if (!rt->rooted_arena) symbols_sweep(rt);

  size_t size = old_size(heap) - heap->large_size;
  if (!must_compact && size - marked_size(heap) <= size / PARTS_WORTH_COMPACTING) return;
  gc.pass = &relocating;
  plan_compaction(heap);
  visit_roots(&gc);
  follow_side_tables(&gc);
  compact(&gc);
}
