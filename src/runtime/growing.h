/* Arrays that grow in malloc's memory, for the collector and its tables, which cannot raise. Zero
 * is the empty one. */
#ifndef RINGTAIL_RUNTIME_GROWING_H
#define RINGTAIL_RUNTIME_GROWING_H

#include <stdbool.h>
#include <stdlib.h>

#define GROWING(type)                                                                              \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

static inline bool grow_items(void *items, size_t *capacity, size_t size) {
  void *grown = realloc(*(void **)items, (2 * *capacity + 16) * size);
  if (!grown) return false;
  *(void **)items = grown;
  *capacity = 2 * *capacity + 16;
  return true;
}

/* These give false if the system refuses the memory. */
#define MAKE_ROOM(array)                                                                           \
  ((array).count < (array).capacity ||                                                             \
   grow_items((void *)&(array).items, &(array).capacity, sizeof *(array).items))
#define ADD(array, ...) (MAKE_ROOM(array) && ((array).items[(array).count++] = (__VA_ARGS__), true))

#endif
