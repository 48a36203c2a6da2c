/* The collector: Cheney's copying algorithm, over the nursery or over everything.
 *
 * Objects whose words are all values are copied to one space, which is scanned a word at a time
 * with no regard for where an object starts. Frames and backtraces need their sites to be read, and
 * ephemerons have a rule of their own, so they go with the raw data and onto a list. A moved object
 * starts with MARKER_FORWARDED and its new value. A major collection visits each slot once, so it
 * never meets a pointer to a copy. */
#include "runtime/collector.h"

#include "runtime/backtrace.h"
#include "runtime/object.h"
#include "runtime/record.h"
#include "runtime/stack.h"
#include "runtime/symbol.h"
#include "runtime/unit.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { PREFETCH_DISTANCE = 256 }; /* in bytes of the scan */

static void mark_unit(struct collector *gc, struct unit *unit) {
  if (!gc->major || unit->marked) return;
  unit->marked = true;
  unit->next_unscanned = gc->unscanned_units;
  gc->unscanned_units = unit;
}

static void scan_later(struct heap *heap, value object) {
  struct pair *link = space_allocate(heap, &heap->spaces[CONTENTS_RAW], sizeof *link);
  *link = (struct pair){object, {(uintptr_t)heap->unscanned_objects}};
  heap->unscanned_objects = link;
}

static bool is_scanned_apart(value v) {
  return is_object(v, OBJECT_FRAME) || is_object(v, OBJECT_BACKTRACE) ||
         is_object(v, OBJECT_EPHEMERON);
}

static void mark_large(struct heap *heap, value v) {
  char *object = (char *)(uintptr_t)(v.bits & ~(uint64_t)POINTER_MASK);
  struct large_object *large = (struct large_object *)(object - sizeof *large);
  if (large->marked) return;
  large->marked = true;
  if (is_scanned_apart(v)) scan_later(heap, v);
  if (large->contents == CONTENTS_RAW) return;
  large->next_unscanned = heap->unscanned_large;
  heap->unscanned_large = large;
}

/* These two take any object but a pair or a symbol, that has not been moved yet. */
ALWAYS_INLINE size_t size_of(value v) {
  enum tag tag = v.bits & POINTER_MASK;
  value *words = untag(v, tag);
  size_t size = WORD_SIZE;
  switch (tag) {
  case TAG_CLOSURE: size += (size_t)closure_procedure(v)->free_count * WORD_SIZE; break;
  case TAG_VECTOR: size += vector_length(v) * WORD_SIZE; break;
  case TAG_RECORD: size += fixnum_value(as_record_type(words[0])->field_count) * WORD_SIZE; break;
  case TAG_STRING: size = sizeof(struct string); break;
  case TAG_BYTEVECTOR: size += bytevector_length(v); break;
  default: size = words[0].bits >> HEADER_SIZE_SHIFT;
  }
  return align_object(size);
}

static value evacuate_object(struct collector *gc, value v) {
  enum tag tag = v.bits & POINTER_MASK;
  value *words = untag(v, tag);
  size_t size = size_of(v);
  if (tag == TAG_CLOSURE) mark_unit(gc, closure_procedure(v)->unit);
  bool is_raw =
      tag == TAG_BYTEVECTOR || (tag == TAG_OBJECT && !object_kind_is_traced(object_kind(v)));
  enum contents contents = is_raw ? CONTENTS_RAW : CONTENTS_TRACED;
  if (size >= LARGE_OBJECT_SIZE) {
    mark_large(gc->heap, v);
    return v;
  }
  char *copy = space_allocate(gc->heap, &gc->heap->spaces[contents], size);
  if (size > 8 * (size_t)OBJECT_ALIGNMENT) {
    memcpy(copy, words, size);
  } else {
    for (size_t i = 0; i < size; i += OBJECT_ALIGNMENT) {
      memcpy(copy + i, (char *)words + i, OBJECT_ALIGNMENT);
      __asm__(""); /* or the loop becomes a call to memcpy */
    }
  }
  value moved = tag_pointer(copy, tag);
  if (is_scanned_apart(moved)) scan_later(gc->heap, moved);
  words[0] = (value){MARKER_FORWARDED};
  words[1] = moved;
  return moved;
}

ALWAYS_INLINE void visit_slot(struct collector *gc, value *slot, bool major) {
  value v = *slot;
  if (!is_pointer(v)) return;
  if (!major && !is_young(gc->rt, v.bits)) return;
  if (major && is_symbol(v)) {
    as_symbol(v)->marked = true;
    return;
  }
  value *words = (value *)(uintptr_t)(v.bits & ~(uint64_t)POINTER_MASK);
  if (words[0].bits == MARKER_FORWARDED) {
    *slot = words[1];
  } else if (is_pair(v)) {
    struct pair *copy = space_allocate(gc->heap, &gc->heap->spaces[CONTENTS_TRACED], sizeof *copy);
    *copy = *as_pair(v);
    words[0] = (value){MARKER_FORWARDED};
    *slot = words[1] = tag_pointer(copy, TAG_PAIR);
  } else {
    *slot = evacuate_object(gc, v);
  }
}

static void visit(struct collector *gc, value *slot) {
  if (gc->is_watchful) weak_watch(gc, *slot);
  visit_slot(gc, slot, gc->major);
}

static void visit_range(struct collector *gc, value *start, const value *end) {
  if (gc->is_watchful)
    for (; start < end; start++) visit(gc, start);
  else if (gc->major)
    for (; start < end; start++) visit_slot(gc, start, true);
  else
    for (; start < end; start++) visit_slot(gc, start, false);
}

/* Under full history a trail is a value, and compiled code lists it among the live slots. */
static void visit_recorded_site(struct collector *gc, const struct site *site, uint64_t *trail) {
  mark_unit(gc, site->unit);
  if (gc->rt->options.history == HISTORY_FULL) visit(gc, (value *)trail);
}

/* `slots` are those of the set's own word, and its next word's are `stride` further on. */
static void visit_slots(struct collector *gc, const struct slot_set *set, value *slots,
                        size_t stride) {
  for (uint64_t bits = set->bits; bits; bits &= bits - 1) visit(gc, &slots[__builtin_ctzll(bits)]);
  if (set->branches[0]) visit_slots(gc, set->branches[0], slots + stride, 2 * stride);
  if (set->branches[1]) visit_slots(gc, set->branches[1], slots + 2 * stride, 2 * stride);
}

static void visit_frame(struct collector *gc, const struct site *site, value *slots) {
  if (site == &failed_frame_site) {
    visit_recorded_site(gc, (const struct site *)(uintptr_t)slots[FAILED_SITE_SLOT].bits,
                        &slots[FAILED_TRAIL_SLOT].bits);
    return;
  }
  mark_unit(gc, site->unit);
  if (site->live_slots) visit_slots(gc, site->live_slots, slots, SLOTS_PER_WORD);
}

static void scan_apart(struct collector *gc, value object) {
  if (object_kind(object) == OBJECT_FRAME) {
    struct frame_object *frame = as_object(object);
    visit(gc, &frame->next);
    visit_frame(gc, site_at(gc->rt, frame->return_address), frame->slots);
    return;
  }
  if (object_kind(object) == OBJECT_EPHEMERON) {
    weak_note_ephemeron(gc, object);
    return;
  }
  struct backtrace *backtrace = as_object(object);
  for (size_t i = 0; i < backtrace->count; i++) {
    struct backtrace_entry *entry = &backtrace->entries[i];
    if (entry->site) visit_recorded_site(gc, entry->site, &entry->trail);
    visit(gc, &entry->variables);
  }
}

static void scan_unit(struct collector *gc, const struct unit *unit) {
  FOR_EACH (i, unit->slots) visit(gc, &gc->rt->slots[unit->slots.items[i]]);
  FOR_EACH (i, unit->symbols) as_symbol(unit->symbols.items[i])->marked = true;
}

static void visit_stack(struct collector *gc) {
  instance *rt = gc->rt;
  const value *end = gc->major ? rt->stack->base : rt->stack->watermark;
  value *frame = rt->stack_pointer;
  uint32_t registers = frame == rt->stack->base ? 0 : frame_site(rt, frame)->live_registers;
  for (; registers; registers &= registers - 1)
    visit(gc, (value *)&rt->registers[__builtin_ctz(registers)]);
  while (frame != end) {
    const struct site *site = frame_site(rt, frame);
    visit_frame(gc, site, frame + 1);
    frame += 1 + site->frame_size;
  }
  stack_plant_watermark(rt);
}

static void visit_anchors(struct collector *gc, struct arena *arena) {
  const struct anchor *end = gc->major ? NULL : arena->old_anchors;
  for (const struct anchor *anchor = arena->anchors; anchor != end; anchor = anchor->older)
    visit(gc, anchor->slot);
  arena->old_anchors = arena->anchors;
}

static void mark_rooted_units(struct collector *gc) {
  const struct units *units = gc->rt->units;
  for (struct unit *unit = units->all; unit; unit = unit->next)
    if (unit->permanent || gc->rt->rooted_arena) mark_unit(gc, unit);
  for (size_t i = 0; i < units->held.capacity; i++)
    if (units->held.entries[i].pointer) mark_unit(gc, units->held.entries[i].pointer);
}

static void visit_roots(struct collector *gc) {
  instance *rt = gc->rt;
  visit_range(gc, rt->roots, rt->roots + ROOT_COUNT);
  for (struct handle_table *table = rt->handles; table < rt->handles + HANDLE_KIND_COUNT; table++)
    for (size_t i = 0; i < table->count; i++) visit(gc, &table->entries[i].item);
  for (struct arena *arena = rt->rooted_arena; arena; arena = arena->outer_rooted)
    visit_anchors(gc, arena);
  visit_stack(gc);
  if (gc->major) {
    mark_rooted_units(gc);
    return;
  }
  visit_range(gc, rt->slots, rt->slots + rt->units->slot_count);
  for (value **slot = gc->heap->remembered; slot < rt->remembered_top; slot++)
    visit_slot(gc, *slot, false);
}

/* Copying mostly waits for the first word of the original. An immediate is replaced by an address
 * that is sure to be mapped, since a miss in the page tables is slow even for a prefetch. */
ALWAYS_INLINE void prefetch(const value *slot) {
  __builtin_prefetch(is_pointer(*slot) ? (const void *)(uintptr_t)slot->bits : slot, 1);
}

ALWAYS_INLINE bool is_condemned(const struct collector *gc, value v, bool major) {
  return is_pointer(v) && (major || is_young(gc->rt, v.bits));
}

/* When only one pair is left to scan, it is likely to be in a long list. This copies that, for as
 * long as its items need nothing, and gives the pair that is then left to scan. */
ALWAYS_INLINE char *follow_list(struct collector *gc, struct pair *last, bool major) {
  struct space *space = &gc->heap->spaces[CONTENTS_TRACED];
  const struct pair *end = (struct pair *)space->end;
  for (struct pair next = *last; last + 1 < end; last++) {
    if (is_condemned(gc, next.car, major) || !is_pair(next.cdr) ||
        !is_condemned(gc, next.cdr, major))
      break;
    struct pair *original = as_pair(next.cdr);
    next = *original;
    if (next.car.bits == MARKER_FORWARDED) break;
    last[1] = next;
    original->car = (value){MARKER_FORWARDED};
    last->cdr = original->cdr = tag_pointer(last + 1, TAG_PAIR);
  }
  space->top = (char *)(last + 1);
  return (char *)last;
}

ALWAYS_INLINE void scan_traced_space(struct collector *gc, bool major) {
  struct heap *heap = gc->heap;
  const struct space *space = &heap->spaces[CONTENTS_TRACED];
  if (!space->first) return;
  struct block *block = heap->scan_block ? heap->scan_block : space->first;
  char *scan = heap->scan_block ? heap->scan : block->objects;
  for (;;) {
    char *end = block->next ? block->top : space->top;
    if (scan == end) {
      if (!block->next) break;
      block = block->next;
      scan = block->objects;
      continue;
    }
    if (gc->is_watchful) {
      visit_range(gc, (value *)scan, (value *)end);
      scan = end;
    } else if (scan + sizeof(struct pair) == space->top) {
      scan = follow_list(gc, (struct pair *)scan, major);
      end = space->top;
    }
    for (; scan < end; scan += OBJECT_ALIGNMENT) {
      if (end - scan > PREFETCH_DISTANCE) {
        const value *ahead = (const value *)(scan + PREFETCH_DISTANCE);
        prefetch(ahead);
        prefetch(ahead + 1);
      }
      visit_slot(gc, (value *)scan, major);
      visit_slot(gc, (value *)scan + 1, major);
    }
  }
  heap->scan_block = block;
  heap->scan = scan;
}

void collector_scan(struct collector *gc) {
  struct heap *heap = gc->heap;
  for (;;) {
    if (gc->major)
      scan_traced_space(gc, true);
    else
      scan_traced_space(gc, false);
    if (heap->unscanned_objects) {
      struct pair *link = heap->unscanned_objects;
      heap->unscanned_objects = (struct pair *)(uintptr_t)link->cdr.bits;
      scan_apart(gc, link->car);
    } else if (heap->unscanned_large) {
      struct large_object *large = heap->unscanned_large;
      heap->unscanned_large = large->next_unscanned;
      visit_range(gc, (value *)large->object, (value *)(large->object + large->size));
    } else if (gc->unscanned_units) {
      struct unit *unit = gc->unscanned_units;
      gc->unscanned_units = unit->next_unscanned;
      scan_unit(gc, unit);
    } else {
      return;
    }
  }
}

void collector_visit(struct collector *gc, value *slot) { visit(gc, slot); }

static value *words_of(value v) { return (value *)(uintptr_t)(v.bits & ~(uint64_t)POINTER_MASK); }

static struct large_object *large_header(value v) { return (struct large_object *)words_of(v) - 1; }

bool collector_has_reached(const struct collector *gc, value v) {
  if (!is_condemned(gc, v, gc->major) || is_symbol(v)) return true;
  if (words_of(v)[0].bits == MARKER_FORWARDED) return true;
  return gc->major && !is_pair(v) && size_of(v) >= LARGE_OBJECT_SIZE && large_header(v)->marked;
}

/* The copy goes with the raw data. The next major collection will put it back. */
value collector_keep_bare(struct collector *gc, value vector) {
  size_t size = size_of(vector);
  if (size >= LARGE_OBJECT_SIZE) {
    large_header(vector)->marked = true;
    return vector;
  }
  value *words = words_of(vector);
  void *copy = memcpy(space_allocate(gc->heap, &gc->heap->spaces[CONTENTS_RAW], size), words, size);
  words[0] = (value){MARKER_FORWARDED};
  return words[1] = tag_pointer(copy, TAG_VECTOR);
}

/* Objects with finalizers are handles, which are never large. */
static void run_finalizers(struct collector *gc) {
  struct heap *heap = gc->heap;
  size_t kept = gc->major ? 0 : heap->old_finalizer_count;
  for (size_t i = kept; i < heap->finalizer_count; i++) {
    struct finalizer finalizer = heap->finalizers[i];
    const value *words = as_object(finalizer.object);
    if (words[0].bits == MARKER_FORWARDED) {
      finalizer.object = words[1];
    } else if (gc->major || is_young(gc->rt, finalizer.object.bits)) {
      finalizer.finalize(gc->rt, finalizer.data);
      continue;
    }
    heap->finalizers[kept++] = finalizer;
  }
  heap->finalizer_count = heap->old_finalizer_count = kept;
}

void collect(instance *rt, bool major) {
  struct heap *heap = rt->heap;
  struct collector gc = {.rt = rt, .heap = heap, .major = major};
  struct block *condemned[] = {heap->spaces[0].first, heap->spaces[1].first};
  if (major) {
    memset(heap->spaces, 0, sizeof heap->spaces);
    heap->scan_block = NULL;
    heap->unscanned_large = NULL;
    heap->unscanned_objects = NULL;
  }
  if (major) weak_hide_tables(&gc);
  visit_roots(&gc);
  collector_scan(&gc);
  weak_settle(&gc);
  run_finalizers(&gc);
  identities_follow(rt, major);
  if (major) {
    for (size_t i = 0; i < COUNT_OF(condemned); i++) free_blocks(heap, condemned[i]);
    sweep_large_objects(heap);
    units_sweep(rt);
    if (!rt->rooted_arena) symbols_sweep(rt);
  }
  /* A stale pointer then leads to nonsense at once, not to a copy that looks right. */
  if (rt->options.stress) memset(heap->nursery, 0xdb, (size_t)(rt->heap_top - heap->nursery));
  rt->heap_top = heap->nursery;
  rt->remembered_top = heap->remembered;
}
