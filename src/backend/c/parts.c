/* Divides the versions of a program among C functions.
 *
 * Within a part, a call or a return is a goto; between parts it goes through the trampoline. But
 * the time that a C compiler takes grows faster than the size of a function. So versions are joined
 * along their calls, the most important first, for as long as the part stays small enough.
 *
 * Takes: a plan.  Gives: the parts, and the numbers of all points. */
#include "backend/c/writer.h"

#include "compiler/components.h"

#include <stdlib.h>

/* In instructions of low IR. A cycle of tail calls may have a larger part than anything else. */
enum { PART_SIZE = 3000, CYCLE_SIZE = 30000 };

enum { IN_RECURSION = 1 << 8, IN_TAIL_CYCLE = 1 << 16 };

struct link {
  uint32_t from, to, weight;
};

/* A forest, in which each tree is a part and its root is its first version. */
struct groups {
  uint32_t *parents;
  size_t *sizes;
};

static uint32_t root_of(struct groups groups, uint32_t index) {
  while (groups.parents[index] != index)
    index = groups.parents[index] = groups.parents[groups.parents[index]];
  return index;
}

static bool join(struct groups groups, uint32_t a, uint32_t b, size_t limit) {
  a = root_of(groups, a);
  b = root_of(groups, b);
  if (a == b) return true;
  size_t size = groups.sizes[a] + groups.sizes[b];
  if (size > limit) return false;
  groups.parents[a] = groups.parents[b] = a < b ? a : b;
  groups.sizes[a] = groups.sizes[b] = size;
  return true;
}

static const uint32_t *find_cycles(const struct plan *plan, bool of_tail_calls) {
  struct digraph graph = {0};
  FOR_EACH (i, plan->versions) {
    const struct planned_version *planned = plan->versions.items[i];
    struct vertex vertex = {0};
    FOR_EACH (m, planned->mentions) {
      struct mention mention = planned->mentions.items[m];
      if (of_tail_calls ? mention.is_tail_call : mention.weight)
        PUSH(plan->arena, vertex.edges, mention.index);
    }
    PUSH(plan->arena, graph.vertices, vertex);
  }
  uint32_t count;
  return find_components(plan->arena, &graph, &count);
}

/* Among equals, callees come before their callers, since they tend to run more often. */
static int compare_links(const void *first, const void *second) {
  const struct link *a = first, *b = second;
  if (a->weight != b->weight) return a->weight > b->weight ? -1 : 1;
  if (a->from != b->from) return a->from > b->from ? -1 : 1;
  return (a->to > b->to) - (a->to < b->to);
}

static void join_along_mentions(const struct plan *plan, struct groups groups) {
  const uint32_t *cycles = find_cycles(plan, true), *recursions = find_cycles(plan, false);
  ARRAY(struct link) links = {0};
  FOR_EACH (from, plan->versions) {
    const struct planned_version *planned = plan->versions.items[from];
    FOR_EACH (m, planned->mentions) {
      struct mention mention = planned->mentions.items[m];
      uint32_t weight = mention.weight;
      if (weight && recursions[from] == recursions[mention.index]) weight += IN_RECURSION;
      if (cycles[from] == cycles[mention.index]) weight += IN_TAIL_CYCLE;
      PUSH(plan->arena, links, (struct link){(uint32_t)from, mention.index, weight});
    }
  }
  if (links.count) qsort(links.items, links.count, sizeof *links.items, compare_links);
  FOR_EACH (i, links) {
    struct link link = links.items[i];
    join(groups, link.from, link.to, link.weight >= IN_TAIL_CYCLE ? CYCLE_SIZE : PART_SIZE);
  }
}

/* Like points are numbered together, so that each switch over them is dense. */
static void number_points(const struct plan *plan, struct layout *layout, const struct part *part) {
  for (int is_entry = 0; is_entry < 2; is_entry++) {
    FOR_EACH (i, part->versions) {
      uint32_t index = part->versions.items[i];
      if (plan->versions.items[index]->version->signature.is_entry == is_entry)
        layout->placements[index].entry = layout->point_count++;
    }
  }
  FOR_EACH (i, part->versions) {
    uint32_t index = part->versions.items[i];
    layout->placements[index].first_return = layout->point_count;
    layout->point_count += (uint32_t)plan->versions.items[index]->returns.count;
  }
}

struct layout divide_into_parts(const struct plan *plan) {
  struct arena *arena = plan->arena;
  uint32_t count = (uint32_t)plan->versions.count;
  struct groups groups = {NEW_ARRAY(arena, uint32_t, count), NEW_ARRAY(arena, size_t, count)};
  for (uint32_t i = 0; i < count; i++) {
    groups.parents[i] = i;
    groups.sizes[i] = plan->versions.items[i]->size;
  }
  join_along_mentions(plan, groups);
  /* Neighbours in the plan may well call each other through closures. */
  for (uint32_t i = 1, open = 0; i < count; i++)
    if (root_of(groups, i) == i && !join(groups, open, i, PART_SIZE)) open = i;

  struct layout layout = {.placements = NEW_ARRAY(arena, struct placement, count)};
  layout.parts.items = NEW_ARRAY(arena, struct part, count);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t root = root_of(groups, i);
    uint32_t part = root == i ? (uint32_t)layout.parts.count++ : layout.placements[root].part;
    layout.placements[i].part = part;
    PUSH(arena, layout.parts.items[part].versions, i);
  }
  FOR_EACH (i, layout.parts) number_points(plan, &layout, &layout.parts.items[i]);
  return layout;
}
