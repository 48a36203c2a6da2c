/* The plan of a program: every version that it can reach, compiled to low IR before anything runs.
 *
 * It is made in an instance that has read the program's bundle and run nothing. The C refers to
 * sites and addresses by number, and tables.c describes them to the program. */
#ifndef RINGTAIL_BACKEND_C_PLAN_H
#define RINGTAIL_BACKEND_C_PLAN_H

#include "backend/sequences.h"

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

/* Something whose address differs from process to process. */
struct planned_word {
  enum { WORD_SITE, WORD_FAILURE, WORD_LEAF, WORD_IMMEDIATE } kind;
  uintptr_t item; /* a site, a failure, a primitive, or the bits */
};

struct plan {
  bool may_preempt; /* so a poll is a point to return to, like a call */
  struct arena *arena;
  uint32_t first_slot; /* those before it are the globals and constants of the bundle */
  value forms;         /* the list that runs the program, with an item for each top-level form */
  ARRAY(struct planned_version *) versions;
  ARRAY(struct planned_word) words; /* after the services */
  struct map version_indexes, word_indexes;
};

/* Plans the forms that are queued, on the portable engine. `take_forms` turns them into the list.
 * Set `arena` and `first_slot` first. The instance is then fit only for writing C. */
void make_plan(instance *rt, struct plan *plan, value (*take_forms)(instance *));

/* Whether an immediate could be an address, and is therefore among the words. */
bool is_address(struct operand operand);

/* The index among the words of a site, of the leaf of a primitive, or of an address. */
static inline size_t word_index(const struct plan *plan, uintptr_t key) {
  return SERVICE_COUNT + map_find(&plan->word_indexes, key)->word - 1;
}

static inline size_t version_index(const struct plan *plan, const struct version *version) {
  return map_find(&plan->version_indexes, (uintptr_t)version)->word - 1;
}

#endif
