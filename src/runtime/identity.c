/* The table of identity numbers: a list of entries, and open addressing over it. */
#include "runtime/identity.h"

#include "runtime/collector.h"
#include "runtime/condition.h"

#include <stdlib.h>

enum { SMALLEST_CAPACITY = 64, CAPACITY_LIMIT = 1 << 30 };

struct identity {
  value object;
  uint32_t number;
};

/* The slot that leads to the object's entry, or the empty one where that would go. */
static uint32_t *find_slot(const struct identities *table, value object) {
  size_t mask = 2 * (size_t)table->capacity - 1;
  for (size_t i = object.bits * UINT64_C(0x9e3779b97f4a7c15) >> 32;; i++) {
    uint32_t *slot = &table->index[i & mask];
    if (!*slot || (*slot <= table->count && same(table->entries[*slot - 1].object, object)))
      return slot;
  }
}

static void grow(instance *rt, struct identities *table) {
  size_t capacity = table->capacity ? 2 * (size_t)table->capacity : SMALLEST_CAPACITY;
  void *entries =
      capacity <= CAPACITY_LIMIT ? realloc(table->entries, capacity * sizeof *table->entries) : 0;
  if (entries) table->entries = entries;
  uint32_t *index = entries ? malloc(2 * capacity * sizeof *index) : NULL;
  if (!index) raise_out_of_memory(rt);
  free(table->index);
  table->index = index;
  table->capacity = (uint32_t)capacity;
  table->indexed = 0;
}

static void mend_index(struct identities *table) {
  size_t slots = 2 * (size_t)table->capacity;
  if (!table->indexed || (size_t)table->used + table->count - table->indexed > slots / 4 * 3) {
    memset(table->index, 0, slots * sizeof *table->index);
    table->indexed = table->used = 0;
  }
  for (; table->indexed < table->count; table->used++, table->indexed++)
    *find_slot(table, table->entries[table->indexed].object) = table->indexed + 1;
}

uint32_t identity_number(instance *rt, value object) {
  struct identities *table = &rt->heap->identities;
  if (table->count == table->capacity) grow(rt, table);
  mend_index(table);
  uint32_t position = *find_slot(table, object);
  if (position) return table->entries[position - 1].number;
  table->entries[table->count++] = (struct identity){object, ++table->latest};
  return table->latest;
}

void identities_follow(struct collector *gc) {
  struct identities *table = &gc->heap->identities;
  uint32_t kept = is_major(gc) ? 0 : table->old_count;
  if (table->indexed > kept) table->indexed = kept;
  for (uint32_t i = kept; i < table->count; i++) {
    struct identity entry = table->entries[i];
    if (!collector_has_reached(gc, entry.object)) continue;
    collector_visit(gc, &entry.object);
    table->entries[kept++] = entry;
  }
  table->count = table->old_count = kept;
}

void identities_destroy(struct identities *identities) {
  free(identities->entries);
  free(identities->index);
}
