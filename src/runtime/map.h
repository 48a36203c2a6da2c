/* A hash map from a non-zero word (an address, or a value's bits) to a word, in an arena.
 *
 * The address of a heap object is a good key only until the next collection. */
#ifndef RINGTAIL_RUNTIME_MAP_H
#define RINGTAIL_RUNTIME_MAP_H

#include "runtime/arena.h"

struct map_entry {
  uintptr_t key; /* zero in an empty entry */
  union {
    uintptr_t word;
    void *pointer;
  };
};

struct map {
  struct arena *arena; /* all else starts as zero */
  struct map_entry *entries;
  size_t count, capacity;
};

/* The entry for `key`, or the empty one where it would go. The map has some capacity. */
static inline struct map_entry *map_probe(const struct map *map, uintptr_t key) {
  size_t mask = map->capacity - 1;
  size_t index = (key * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - __builtin_ctzll(map->capacity));
  while (map->entries[index].key && map->entries[index].key != key) index = (index + 1) & mask;
  return &map->entries[index];
}

/* The entry for `key`, or NULL. */
static inline struct map_entry *map_find(const struct map *map, uintptr_t key) {
  struct map_entry *entry = map->count ? map_probe(map, key) : NULL;
  return entry && entry->key ? entry : NULL;
}
/* The entry for `key`, added with a zero word if need be. Valid until the next map_enter. */
struct map_entry *map_enter(struct map *map, uintptr_t key);

static inline void *map_get(const struct map *map, uintptr_t key) {
  const struct map_entry *entry = map_find(map, key);
  return entry ? entry->pointer : NULL;
}

/* An empty one that need not grow at first. `capacity` is a power of two. */
struct map map_with_capacity(struct arena *arena, size_t capacity);
/* Keeps its capacity. */
void map_clear(struct map *map);

#endif
