/* The pass of a minor collection: Cheney's copying algorithm, from the nursery to the old spaces.
 *
 * Objects whose words are all values go to one space, which is scanned a word at a time with no
 * regard for where an object starts. A moved object starts with MARKER_FORWARDED and its new value.
 */
#include "runtime/collector.h"

enum { PREFETCH_DISTANCE = 256 }; /* in bytes of the scan */

static void scan_later(struct heap *heap, value object) {
  struct pair *link = space_allocate(heap, &heap->spaces[CONTENTS_RAW], sizeof *link);
  *link = (struct pair){object, {(uintptr_t)heap->unscanned_objects}};
  heap->unscanned_objects = link;
}

static value copy_object(struct collector *gc, value v) {
  value *words = words_of(v);
  size_t size = object_size(v);
  char *copy = space_allocate(gc->heap, &gc->heap->spaces[contents_of(v)], size);
  if (size > 8 * (size_t)OBJECT_ALIGNMENT) {
    memcpy(copy, words, size);
  } else {
    for (size_t i = 0; i < size; i += OBJECT_ALIGNMENT) {
      memcpy(copy + i, (char *)words + i, OBJECT_ALIGNMENT);
      __asm__(""); /* or the loop becomes a call to memcpy */
    }
  }
  value moved = tag_pointer(copy, v.bits & POINTER_MASK);
  if (is_scanned_apart(moved)) scan_later(gc->heap, moved);
  words[0] = (value){MARKER_FORWARDED};
  words[1] = moved;
  return moved;
}

ALWAYS_INLINE bool is_young_object(const struct collector *gc, value v) {
  return is_young(gc->rt, v.bits) && is_pointer(v);
}

ALWAYS_INLINE void promote(struct collector *gc, value *slot) {
  value v = *slot;
  if (!is_young_object(gc, v)) return;
  value *words = words_of(v);
  if (words[0].bits == MARKER_FORWARDED) {
    *slot = words[1];
  } else if (is_pair(v)) {
    struct pair *copy = space_allocate(gc->heap, &gc->heap->spaces[CONTENTS_TRACED], sizeof *copy);
    *copy = *as_pair(v);
    words[0] = (value){MARKER_FORWARDED};
    *slot = words[1] = tag_pointer(copy, TAG_PAIR);
  } else {
    *slot = copy_object(gc, v);
  }
}

static void visit(struct collector *gc, value *slot) {
  if (gc->is_watchful) weak_watch(gc, *slot);
  promote(gc, slot);
}

static void visit_range(struct collector *gc, char *start, const char *end) {
  for (value *slot = (value *)start; slot < (value *)end; slot++)
    if (is_young_object(gc, *slot)) visit(gc, slot);
}

void visit_remembered_slots(struct collector *gc) {
  enum { AHEAD = 16 };
  struct heap *heap = gc->heap;
  value **end = gc->rt->remembered_top;
  for (value **entry = heap->remembered; entry < end; entry++) {
    if (end - entry > AHEAD) __builtin_prefetch(entry[AHEAD], 1);
    promote(gc, *entry);
  }
  gc->rt->remembered_top = heap->remembered;
  if (!heap->has_lost_log) return;
  heap->has_lost_log = false;
  heap->scan_block = NULL;
  FOR_EACH (i, heap->large) {
    struct large_object *large = heap->large.items[i];
    if (large->contents == CONTENTS_TRACED)
      visit_range(gc, large->object, large->object + large->size);
  }
}

/* Copying mostly waits for the first word of the original. Anything else is replaced by an address
 * that is sure to be at hand, since a miss in the page tables is slow even for a prefetch. */
ALWAYS_INLINE void prefetch(const struct collector *gc, const value *slot) {
  __builtin_prefetch(is_young(gc->rt, slot->bits) ? (const void *)(uintptr_t)slot->bits : slot, 1);
}

/* When only one pair is left to scan, it is likely to be in a long list. This copies that, for as
 * long as its items need nothing, and gives the pair that is then left to scan. */
ALWAYS_INLINE char *follow_list(struct collector *gc, struct pair *last) {
  struct space *space = &gc->heap->spaces[CONTENTS_TRACED];
  const struct pair *end = (struct pair *)space->end;
  for (struct pair next = *last; last + 1 < end; last++) {
    if (is_young_object(gc, next.car) || !is_pair(next.cdr) || !is_young(gc->rt, next.cdr.bits))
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

static void scan_traced_space(struct collector *gc) {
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
      visit_range(gc, scan, end);
      scan = end;
    } else if (scan + sizeof(struct pair) == space->top) {
      scan = follow_list(gc, (struct pair *)scan);
      end = space->top;
    }
    for (; scan < end; scan += OBJECT_ALIGNMENT) {
      if (end - scan > PREFETCH_DISTANCE) {
        prefetch(gc, (const value *)(scan + PREFETCH_DISTANCE));
        prefetch(gc, (const value *)(scan + PREFETCH_DISTANCE) + 1);
      }
      promote(gc, (value *)scan);
      promote(gc, (value *)scan + 1);
    }
  }
  heap->scan_block = block;
  heap->scan = scan;
}

static void scan(struct collector *gc) {
  struct heap *heap = gc->heap;
  for (;;) {
    scan_traced_space(gc);
    if (heap->unscanned_objects) {
      struct pair *link = heap->unscanned_objects;
      heap->unscanned_objects = (struct pair *)(uintptr_t)link->cdr.bits;
      collector_scan_apart(gc, link->car);
    } else if (heap->unscanned_large) {
      struct large_object *large = heap->unscanned_large;
      heap->unscanned_large = large->next;
      visit_range(gc, large->object, large->object + large->size);
    } else {
      return;
    }
  }
}

static bool has_reached(const struct collector *gc, value v) {
  return !is_young(gc->rt, v.bits) || words_of(v)[0].bits == MARKER_FORWARDED;
}

const struct pass promoting = {visit, scan, has_reached};
