/* The plan of a program: every version that it can reach, compiled to low IR before anything runs.
 *
 * Compiling consults only the source, so the same sources and options give the same plan in any
 * process. `emit-c` makes it to write C. The program makes it again when it starts, to find the
 * sites and addresses that the C refers to by number. A fingerprint shows that the two agree. */
#ifndef RINGTAIL_BACKEND_C_PLAN_H
#define RINGTAIL_BACKEND_C_PLAN_H

#include "compiler/graph.h"

/* The first words of a plan: the functions of the library that emitted code calls. */
enum service { SERVICE_ATTEND, SERVICE_FAIL, SERVICE_BOX, SERVICE_STORE, SERVICE_COUNT };

/* A call of another version, or a use of a closure that it is the entry of. */
struct mention {
  uint32_t index;
  uint32_t weight; /* zero in cold code, and more within loops */
  bool is_tail_call;
};

struct planned_version {
  struct version *version;
  ARRAY(const struct site *) returns; /* of its calls, in order */
  ARRAY(struct mention) mentions;
  uint64_t passed; /* the registers that callers pass */
  size_t size;     /* in instructions */
  const struct graph *graph;
};

struct plan {
  struct arena *arena;
  bool keeps_graphs;
  value forms; /* the list that runs the program */
  ARRAY(struct planned_version *) versions;
  ARRAY(uint64_t) words; /* what differs from process to process */
  struct map version_indexes, word_indexes;
  uint64_t fingerprint;
};

/* Plans a program that has just been expanded, on the portable engine. `take_forms` turns the queue
 * of top-level forms into a list with an item for each. Set `arena` and `keeps_graphs` first. */
void make_plan(instance *rt, struct plan *plan, value (*take_forms)(instance *));

/* Whether an immediate could be an address, and is therefore among the words. */
bool is_address(struct operand operand);

/* The index among the words of a site, of the leaf of a primitive, or of an address. */
static inline size_t word_index(const struct plan *plan, uintptr_t key) {
  return map_find(&plan->word_indexes, key)->word - 1;
}

static inline size_t version_index(const struct plan *plan, const struct version *version) {
  return map_find(&plan->version_indexes, (uintptr_t)version)->word - 1;
}

#endif
