/* Arenas: memory that is freed all at once, and growable arrays that live in one.
 *
 * Allocation gives zeroed memory aligned to 8 bytes, and raises a condition when there is none.
 *
 * Most arenas are gone before the next collection. One that is not is *rooted*: the collector
 * updates the values that are anchored in it, and frees no symbol and no unit while it lasts. */
#ifndef RINGTAIL_RUNTIME_ARENA_H
#define RINGTAIL_RUNTIME_ARENA_H

#include "runtime/value.h"

#include <stdarg.h>

struct anchor {
  value *slot;
  struct anchor *older;
};

struct arena {
  instance *rt; /* all else starts as zero */
  struct arena_block *blocks;
  char *top, *end;
  size_t size;             /* of all blocks */
  size_t limit;            /* on `size`, for the compiler's arena; otherwise zero */
  const struct span *work; /* with a limit: the source of what the memory is for */

  bool is_rooted;
  bool has_deferred_sweep; /* a major collection has spared what it would have freed */
  struct arena *outer_rooted;
  struct anchor *anchors;
  struct anchor *old_anchors; /* those from before the last collection */
};

struct arena_mark {
  struct arena_block *block;
  char *top;
  struct anchor *anchors;
};

void *arena_allocate(struct arena *arena, size_t size);
/* The same for the size of a type, which is cleared in line. */
static inline void *arena_new(struct arena *arena, size_t size) {
  char *memory = arena->top;
  size = (size + WORD_SIZE - 1) & ~(size_t)(WORD_SIZE - 1);
  if (size > (uintptr_t)arena->end - (uintptr_t)memory) return arena_allocate(arena, size);
  arena->top = memory + size;
  return __builtin_memset(memory, 0, size);
}
/* A copy of `size` bytes, with a zero byte after it. */
void *arena_copy(struct arena *arena, const void *data, size_t size);
char *arena_format(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
char *arena_format_list(struct arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
/* "64 MiB" */
const char *memory_size_text(struct arena *arena, size_t size);

/* arena_release frees what was allocated since arena_mark. */
struct arena_mark arena_mark(const struct arena *arena);
void arena_release(struct arena *arena, struct arena_mark mark);
/* Frees everything, but keeps about as much memory for what comes next. */
void arena_reset(struct arena *arena);
/* Frees everything. The arena may be used again. */
void arena_free(struct arena *arena);

/* These come in pairs, which nest. The second also frees the arena. */
void arena_begin_rooted(struct arena *arena);
void arena_end_rooted(struct arena *arena);
/* If the arena is rooted, keeps the value in `slot` up to date until the memory that is allocated
 * now is freed. The slot then gets ABSENT. */
void arena_add_anchor(struct arena *arena, value *slot);
static inline void arena_anchor(struct arena *arena, value *slot) {
  if (is_pointer(*slot) && !is_symbol(*slot) && arena->is_rooted) arena_add_anchor(arena, slot);
}

#define NEW(arena, type) ((type *)arena_new(arena, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))

/* A growable array; zero is the empty one. PUSH evaluates `array` more than once, and the item
 * must not itself push to the same array. */
#define ARRAY(type)                                                                                \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }
#define PUSH(arena, array, ...)                                                                    \
  do {                                                                                             \
    if ((array).count == (array).capacity)                                                         \
      (array).items = arena_grow(arena, (array).items, &(array).capacity, sizeof *(array).items);  \
    (array).items[(array).count] = (__VA_ARGS__);                                                  \
    (array).count++;                                                                               \
  } while (0)
#define POP(array) ((array).items[--(array).count])
#define LAST(array) ((array).items[(array).count - 1])
#define FOR_EACH(index, array) for (size_t index = 0; (index) < (array).count; (index)++)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* States what an earlier step has made sure of. The linter believes it, and UBSan checks it. */
#define INVARIANT(condition) ((condition) ? (void)0 : __builtin_unreachable())

void *arena_grow(struct arena *arena, void *items, size_t *capacity, size_t item_size);

#endif
