/* Hands out trail codes, and keeps the places that they stand for. */
#include "runtime/trail.h"

#include "runtime/instance.h"
#include "runtime/map.h"

struct trail_table {
  ARRAY(const struct place *) places; /* by code, less one */
  struct map codes;                   /* by a hash of the place, probing onward */
};

static uintptr_t hash_place(const struct place *place) {
  uintptr_t hash = 0;
  for (; place; place = place->outer)
    hash = (hash * 1000003 + place->procedure->name.bits) * 1000003 +
           (uintptr_t)place->span.source + ((uintptr_t)place->span.start << 24) + place->span.end;
  return hash;
}

/* The calls of one use of a macro all have its span, so their procedures must tell them apart. */
static bool same_place(const struct place *a, const struct place *b) {
  for (; a && b; a = a->outer, b = b->outer)
    if (!same(a->procedure->name, b->procedure->name) || !same_span(a->span, b->span) ||
        !same_span(a->procedure->span, b->procedure->span) || a->in_cycle != b->in_cycle ||
        a->procedure->toplevel != b->procedure->toplevel)
      return false;
  return a == b;
}

static const struct place *keep_place(instance *rt, const struct place *place) {
  const struct place *first = NULL;
  for (const struct place **link = &first; place; place = place->outer) {
    struct place *copy = arena_copy(&rt->permanent, place, sizeof *place);
    copy->variables = NULL;
    copy->procedure = arena_copy(&rt->permanent, place->procedure, sizeof *place->procedure);
    if (is_symbol(copy->procedure->name)) as_symbol(copy->procedure->name)->pinned = true;
    *link = copy;
    link = &copy->outer;
  }
  return first;
}

uint32_t trail_code(instance *rt, const struct place *place) {
  if (!rt->trail_table) {
    rt->trail_table = NEW(&rt->permanent, struct trail_table);
    rt->trail_table->codes.arena = &rt->permanent;
  }
  struct trail_table *table = rt->trail_table;
  uintptr_t key = hash_place(place) | 1;
  for (const struct map_entry *entry; (entry = map_find(&table->codes, key)); key += 2)
    if (same_place(table->places.items[entry->word - 1], place)) return (uint32_t)entry->word;
  if (table->places.count + 1 == TRAIL_UNKNOWN) return TRAIL_UNKNOWN;
  PUSH(&rt->permanent, table->places, keep_place(rt, place));
  map_enter(&table->codes, key)->word = table->places.count;
  return (uint32_t)table->places.count;
}

uint32_t trail_code_count(const instance *rt) {
  return rt->trail_table ? (uint32_t)rt->trail_table->places.count : 0;
}

const struct place *trail_place(const instance *rt, uint32_t code) {
  return code == TRAIL_UNKNOWN ? NULL : rt->trail_table->places.items[code - 1];
}
