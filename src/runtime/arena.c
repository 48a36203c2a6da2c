/* Arenas: a chain of blocks that grow geometrically. */
#include "runtime/arena.h"

#include "runtime/condition.h"
#include "runtime/heap.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  SMALLEST_BLOCK = 1 << 10,
  LARGEST_BLOCK = 1 << 18,
  LARGEST_KEPT = 1 << 22,
  SCRATCH_ALLOWANCE = 1 << 20
};

struct arena_block {
  struct arena_block *older;
  size_t size;
  char bytes[];
};

static void add_block(struct arena *arena, size_t needed) {
  size_t size = arena->size < SMALLEST_BLOCK ? SMALLEST_BLOCK : arena->size;
  if (size > LARGEST_BLOCK) size = LARGEST_BLOCK;
  if (size < needed) size = needed;
  if (arena->limit && arena->size + size > arena->limit)
    raise_at(arena->rt, CONDITION_LIMIT, *arena->work, "split it, or raise --heap-limit",
             "a procedure is too big to compile in %zu MiB", arena->limit >> 20);
  struct arena_block *block = malloc(sizeof *block + size);
  if (!block) raise_out_of_memory(arena->rt);
  *block = (struct arena_block){arena->blocks, size};
  arena->blocks = block;
  arena->top = block->bytes;
  arena->end = block->bytes + size;
  arena->size += size;
  struct statistics *statistics = &arena->rt->statistics;
  statistics->arena_bytes += size;
  if (statistics->arena_bytes > statistics->peak_arena_bytes)
    statistics->peak_arena_bytes = statistics->arena_bytes;
  if (arena->size > SCRATCH_ALLOWANCE && arena == &arena->rt->scratch)
    instance_request_attention(arena->rt); /* which empties it */
}

static inline void *take(struct arena *arena, size_t size) {
  if (size > PTRDIFF_MAX / 2) raise_out_of_memory(arena->rt);
  size = (size + WORD_SIZE - 1) & ~(size_t)(WORD_SIZE - 1);
  if (!arena->blocks || size > (size_t)(arena->end - arena->top)) add_block(arena, size);
  char *memory = arena->top;
  arena->top += size;
  return memory;
}

void *arena_allocate(struct arena *arena, size_t size) {
  return memset(take(arena, size), 0, size);
}

void *arena_copy(struct arena *arena, const void *data, size_t size) {
  char *copy = take(arena, size + 1);
  if (size) memcpy(copy, data, size);
  copy[size] = 0;
  return copy;
}

char *arena_format_list(struct arena *arena, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
  va_end(again);
  char *text = take(arena, size);
  (void)vsnprintf(text, size, format, arguments);
  return text;
}

char *arena_format(struct arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_format_list(arena, format, arguments);
  va_end(arguments);
  return text;
}

struct arena_mark arena_mark(const struct arena *arena) {
  return (struct arena_mark){arena->blocks, arena->top, arena->anchors};
}

void arena_release(struct arena *arena, struct arena_mark mark) {
  for (; arena->anchors != mark.anchors; arena->anchors = arena->anchors->older) {
    *arena->anchors->slot = ABSENT;
    if (arena->anchors == arena->old_anchors) arena->old_anchors = arena->anchors->older;
  }
  while (arena->blocks != mark.block) {
    struct arena_block *block = arena->blocks;
    arena->blocks = block->older;
    arena->size -= block->size;
    arena->rt->statistics.arena_bytes -= block->size;
    free(block);
  }
  arena->top = mark.top;
  arena->end = mark.block ? mark.block->bytes + mark.block->size : NULL;
}

void arena_reset(struct arena *arena) {
  size_t size = arena->size < LARGEST_KEPT ? arena->size : LARGEST_KEPT;
  if (arena->blocks && (arena->blocks->older || arena->size > size)) {
    arena_free(arena);
    add_block(arena, size);
  }
  if (arena->blocks) arena->top = arena->blocks->bytes;
}

void arena_free(struct arena *arena) { arena_release(arena, (struct arena_mark){0}); }

void arena_begin_rooted(struct arena *arena) {
  arena->is_rooted = true;
  arena->outer_rooted = arena->rt->rooted_arena;
  arena->rt->rooted_arena = arena;
}

void arena_end_rooted(struct arena *arena) {
  arena->rt->rooted_arena = arena->outer_rooted;
  if (arena->has_deferred_sweep && arena->outer_rooted)
    arena->outer_rooted->has_deferred_sweep = true;
  else if (arena->has_deferred_sweep)
    heap_request_major_collection(arena->rt);
  arena_free(arena);
}

void arena_add_anchor(struct arena *arena, value *slot) {
  struct anchor *anchor = take(arena, sizeof *anchor);
  *anchor = (struct anchor){slot, arena->anchors};
  arena->anchors = anchor;
}

void *arena_grow(struct arena *arena, void *items, size_t *capacity, size_t item_size) {
  size_t grown = *capacity ? 2 * *capacity : 4;
  void *copy = arena_allocate(arena, grown * item_size);
  if (*capacity) memcpy(copy, items, *capacity * item_size);
  *capacity = grown;
  return copy;
}

const char *memory_size_text(struct arena *arena, size_t size) {
  static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
  double amount = (double)size;
  size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < COUNT_OF(units); unit++) amount /= 1024;
  size_t tenths = (size_t)(amount * 10);
  if (tenths % 10 == 0) return arena_format(arena, "%zu %s", tenths / 10, units[unit]);
  return arena_format(arena, "%zu.%zu %s", tenths / 10, tenths % 10, units[unit]);
}
