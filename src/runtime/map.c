/* The hash map: open addressing with linear probing, at most half full. */
#include "runtime/map.h"

static void grow(struct map *map) {
  struct map old = *map;
  size_t capacity = old.capacity ? 2 * old.capacity : 16;
  map->entries = NEW_ARRAY(map->arena, struct map_entry, capacity);
  map->capacity = capacity;
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].key) *map_probe(map, old.entries[i].key) = old.entries[i];
}

struct map_entry *map_enter(struct map *map, uintptr_t key) {
  if (2 * map->count >= map->capacity) grow(map);
  struct map_entry *entry = map_probe(map, key);
  if (!entry->key) {
    entry->key = key;
    map->count++;
  }
  return entry;
}

struct map map_with_capacity(struct arena *arena, size_t capacity) {
  return (struct map){.arena = arena,
                      .entries = NEW_ARRAY(arena, struct map_entry, capacity),
                      .capacity = capacity};
}

void map_clear(struct map *map) {
  if (map->count) memset(map->entries, 0, map->capacity * sizeof *map->entries);
  map->count = 0;
}
