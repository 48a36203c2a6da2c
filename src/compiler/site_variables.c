/* Says where the source's variables are at a site, for `keeps_variables`. It keeps none alive. */
#include "compiler/allocator.h"

#include "compiler/term.h"

struct held {
  const struct local *local;
  struct location at;
  bool is_float;
};

struct holdings {
  struct held items[2 * PLACE_VARIABLE_LIMIT];
  size_t count;
};

static void add_holding(const struct allocator *a, struct holdings *holdings, int32_t temporary) {
  if (temporary == NOWHERE || holdings->count == COUNT_OF(holdings->items)) return;
  const struct graph *graph = a->graph;
  bool is_float = graph->classes.items[temporary] == CLASS_FLOAT;
  const struct local *local =
      map_get(&graph->locals, 1 + (uintptr_t)temporary - (is_float ? graph->first_twin : 0));
  if (local)
    holdings->items[holdings->count++] =
        (struct held){local, a->temporaries[temporary].at, is_float};
}

static const struct held *find_holding(const struct holdings *holdings, const struct local *local) {
  FOR_EACH (i, *holdings)
    if (holdings->items[i].local == local) return &holdings->items[i];
  return NULL;
}

uint64_t locate_variables(struct allocator *a, struct site *site, uint32_t first_register) {
  const struct place *place = site->place;
  while (place && !place->variables) place = place->outer;
  if (!place) return 0;
  struct holdings holdings;
  holdings.count = 0;
  for (int32_t number = 0; number < REGISTER_COUNT; number++)
    if (!(a->free_registers >> number & 1)) add_holding(a, &holdings, a->register_holders[number]);
  for (size_t i = 0; i < a->slot_holders.count && i < 2 * (size_t)PLACE_VARIABLE_LIMIT; i++)
    add_holding(a, &holdings, a->slot_holders.items[i]);

  struct live_variable found[2 * PLACE_VARIABLE_LIMIT];
  size_t count = 0;
  uint64_t registers = 0;
  for (; place; place = place->outer) {
    const struct place_variable *variable = place->variables;
    for (size_t n = 0; variable && n < PLACE_VARIABLE_LIMIT; n++, variable = variable->outer) {
      const struct held *held = find_holding(&holdings, variable->local);
      if (!held || count == COUNT_OF(found)) continue;
      bool is_in_slot = held->at.in_slot != NOWHERE;
      uint32_t index = is_in_slot ? frame_slot(a, held->at.in_slot).index
                                  : first_register + (uint32_t)held->at.in_register;
      found[count++] =
          (struct live_variable){variable, index, is_in_slot, held->is_float, held->local->boxed};
      if (!is_in_slot) registers |= (uint64_t)1 << held->at.in_register;
    }
  }
  struct live_variables *live =
      arena_allocate(&a->unit->arena, sizeof *live + count * sizeof *found);
  memcpy(live->items, found, (live->count = count) * sizeof *found);
  site->variables = live;
  return registers;
}
