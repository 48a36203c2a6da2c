/* The first pass of a major collection: marks the old objects that can be reached.
 *
 * The nursery is empty, and serves as the stack of those that are still to be scanned. If that
 * overflows, all that is marked is scanned again, so marking never needs memory. */
#include "runtime/collector.h"

#include "runtime/unit.h"

enum {
  PREFETCHED = 16,         /* objects that are on their way from memory at once */
  SLICE = 1 << 10,         /* the words of a large object that are visited at once */
  STRESSED_STACK = 1 << 9, /* so that tests overflow it */
};

void begin_marking(struct collector *gc) {
  struct heap *heap = gc->heap;
  gc->unscanned = (value *)heap->nursery;
  gc->unscanned_end = gc->rt->options.stress ? gc->unscanned + STRESSED_STACK : (value *)gc->rt;
  for (size_t i = 0; i < COUNT_OF(heap->spaces); i++)
    for (struct block *block = heap->spaces[i].first; block; block = block->next)
      memset(block->chunks, 0, sizeof block->chunks);
}

void mark_unit(struct collector *gc, struct unit *unit) {
  if (unit->marked) return;
  unit->marked = true;
  unit->next_unscanned = gc->unscanned_units;
  gc->unscanned_units = unit;
}

/* Marks all of an object, and gives its size. */
ALWAYS_INLINE size_t mark_whole(struct collector *gc, value v) {
  size_t size = is_pair(v) ? sizeof(struct pair) : object_size(v);
  size_t count = size / OBJECT_ALIGNMENT, room = CHUNK_GRANULES - granule_of(v);
  struct chunk *chunk = chunk_of(v);
  if (count > room) chunk->overhang = count - room;
  chunk->marks |= (count < room ? ((uint64_t)1 << count) - 1 : UINT64_MAX) << granule_of(v);
  if (is_closure(v)) mark_unit(gc, closure_procedure(v)->unit);
  gc->marked_size += size;
  return size;
}

static void mark_large(struct collector *gc, value v, struct large_object *large) {
  if (large->marked) return;
  if (gc->is_watchful) weak_watch(gc, v);
  large->marked = true;
  large->next = gc->heap->unscanned_large;
  gc->heap->unscanned_large = large;
}

/* Takes an object. Gives whether it is a small one that had not been marked, and is to be scanned.
 */
ALWAYS_INLINE bool mark_start(struct collector *gc, value v) {
  struct large_object *large = as_large(gc->heap, v);
  if (large) mark_large(gc, v, large);
  if (large || chunk_of(v)->marks >> granule_of(v) & 1) return false;
  if (gc->is_watchful) weak_watch(gc, v);
  chunk_of(v)->marks |= (uint64_t)1 << granule_of(v);
  return true;
}

static void overflow(struct collector *gc, value v) {
  if (!mark_start(gc, v)) return;
  mark_whole(gc, v);
  gc->has_overflowed = true;
}

/* Whether it has been marked is not asked yet, since the mark too has to come from memory. */
ALWAYS_INLINE void push(struct collector *gc, value v) {
  if (!is_pointer(v)) return;
  if (is_symbol(v))
    as_symbol(v)->marked = true;
  else if (gc->unscanned < gc->unscanned_end)
    *gc->unscanned++ = v;
  else
    overflow(gc, v);
}

ALWAYS_INLINE void mark_range(struct collector *gc, const value *start, const value *end) {
  while (end > start) push(gc, *--end);
}

/* Goes along a list for as long as it is near, and its items need nothing. */
ALWAYS_INLINE void scan_pair(struct collector *gc, value pair) {
  for (;; pair = cdr(pair)) {
    gc->marked_size += sizeof(struct pair);
    if (is_pointer(car(pair)) || !is_pair(cdr(pair)) || chunk_of(cdr(pair)) != chunk_of(pair))
      break;
    if (!mark_start(gc, cdr(pair))) return;
  }
  push(gc, cdr(pair));
  push(gc, car(pair));
}

ALWAYS_INLINE void scan_object(struct collector *gc, value v) {
  size_t size = mark_whole(gc, v);
  if (contents_of(v) == CONTENTS_TRACED)
    mark_range(gc, words_of(v), words_of(v) + size / WORD_SIZE);
  else if (is_scanned_apart(v))
    collector_scan_apart(gc, v);
}

static void empty_stack(struct collector *gc) {
  const value *bottom = (value *)gc->heap->nursery;
  value queue[PREFETCHED];
  for (size_t taken = 0, added = 0;;) {
    while (added - taken < PREFETCHED && gc->unscanned > bottom) {
      value coming = queue[added++ % PREFETCHED] = *--gc->unscanned;
      __builtin_prefetch(words_of(coming));
      __builtin_prefetch(chunk_of(coming));
    }
    if (taken == added) return;
    value v = queue[taken++ % PREFETCHED];
    if (!mark_start(gc, v)) continue;
    if (is_pair(v))
      scan_pair(gc, v);
    else
      scan_object(gc, v);
  }
}

static void scan_memory(struct collector *gc, enum contents contents, const char *start,
                        size_t size) {
  if (contents == CONTENTS_RAW) collector_scan_raw(gc, start, start + size);
  const value *end = (const value *)(start + size);
  for (const value *at = (const value *)start; contents == CONTENTS_TRACED && at < end;) {
    const value *next = end - at > SLICE ? at + SLICE : end;
    mark_range(gc, at, next);
    empty_stack(gc);
    at = next;
  }
  empty_stack(gc);
}

static void scan_all_again(struct collector *gc) {
  for (enum contents contents = 0; contents < COUNT_OF(gc->heap->spaces); contents++) {
    for (struct block *block = gc->heap->spaces[contents].first; block; block = block->next) {
      for (struct chunk *chunk = block->chunks; chunk < block->chunks + BLOCK_CHUNKS; chunk++) {
        for (uint64_t marks = chunk->marks; marks;) {
          struct run run = take_run(block, chunk, &marks);
          scan_memory(gc, contents, run.start, run.size);
        }
      }
    }
  }
}

static void scan_unit(struct collector *gc, const struct unit *unit) {
  FOR_EACH (i, unit->slots) collector_visit(gc, &gc->rt->slots[unit->slots.items[i]]);
  FOR_EACH (i, unit->symbols) as_symbol(unit->symbols.items[i])->marked = true;
}

static void scan(struct collector *gc) {
  struct heap *heap = gc->heap;
  for (;;) {
    empty_stack(gc);
    if (heap->unscanned_large) {
      struct large_object *large = heap->unscanned_large;
      heap->unscanned_large = large->next;
      scan_memory(gc, large->contents, large->object, large->size);
    } else if (gc->unscanned_units) {
      struct unit *unit = gc->unscanned_units;
      gc->unscanned_units = unit->next_unscanned;
      scan_unit(gc, unit);
    } else if (gc->has_overflowed) {
      gc->has_overflowed = false;
      scan_all_again(gc);
    } else {
      return;
    }
  }
}

static void visit(struct collector *gc, value *slot) { push(gc, *slot); }

static bool has_reached(const struct collector *gc, value v) {
  const struct large_object *large = as_large(gc->heap, v);
  return large ? large->marked : chunk_of(v)->marks >> granule_of(v) & 1;
}

void mark_bare(struct collector *gc, value vector) {
  struct large_object *large = as_large(gc->heap, vector);
  if (large)
    large->marked = true;
  else
    mark_whole(gc, vector);
}

const struct pass marking = {visit, scan, has_reached};
