/* Finds the cycles of tail calls among known procedures, on demand: see routine.h. */
#include "compiler/routine.h"

#include "compiler/components.h"

/* Settles the cycle of every routine that `start` reaches. Those settled earlier cannot reach
 * `start`, so the search stops at them. */
static void find_cycles(instance *rt, struct routine *start) {
  struct arena *scratch = &rt->scratch;
  struct map numbers = {.arena = scratch};
  ARRAY(struct routine *) routines = {0};
  struct digraph graph = {0};
  PUSH(scratch, routines, start);
  map_enter(&numbers, (uintptr_t)start)->word = 1;
  FOR_EACH (from, routines) {
    const struct routine *routine = routines.items[from];
    struct vertex vertex = {0};
    for (uint32_t c = 0; c < routine->node->lambda.clause_count; c++) {
      FOR_EACH (i, routine->clauses[c].tail_calls) {
        struct routine *callee =
            known_routine(routine, routine->clauses[c].tail_calls.items[i]->call.callee);
        if (!callee || callee->cycle || callee->info.hidden) continue;
        struct map_entry *entry = map_enter(&numbers, (uintptr_t)callee);
        if (!entry->word) {
          PUSH(scratch, routines, callee);
          entry->word = routines.count;
        }
        PUSH(scratch, vertex.edges, (uint32_t)entry->word - 1);
      }
    }
    PUSH(scratch, graph.vertices, vertex);
  }
  uint32_t count;
  const uint32_t *component = find_components(scratch, &graph, &count);
  struct routine **leaders = NEW_ARRAY(scratch, struct routine *, count);
  FOR_EACH (i, routines) {
    if (!leaders[component[i]]) leaders[component[i]] = routines.items[i];
    routines.items[i]->cycle = leaders[component[i]];
    if (leaders[component[i]] != routines.items[i])
      leaders[component[i]]->is_on_cycle = routines.items[i]->is_on_cycle = true;
  }
}

bool is_on_cycle(instance *rt, struct routine *routine) {
  if (!routine->cycle && !routine->info.hidden) find_cycles(rt, routine);
  return routine->is_on_cycle;
}

bool in_same_cycle(instance *rt, struct routine *a, struct routine *b) {
  if (a->info.hidden || b->info.hidden || a == b) return false;
  if (!a->cycle) find_cycles(rt, a);
  return a->cycle == b->cycle;
}
