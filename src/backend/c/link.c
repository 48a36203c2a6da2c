/* Ties emitted C to the instance that is to run it. */
#include "backend/c/emitted.h"

#include "compiler/term.h"
#include "runtime/object.h"

_Static_assert(offsetof(struct step, site) + WORD_SIZE == sizeof(struct step) &&
                   offsetof(struct step, kind) == 0 && offsetof(struct step, offset) == 4,
               "a point must read as a step, and its subject as the site of the step before");

static value box(instance *rt, double number) { return make_flonum(rt, number); }

static void store(instance *rt, value *slot, value v) { heap_store(rt, slot, v); }

static const void *set_point(struct point *point, const void *subject, uint32_t part) {
  *point = (struct point){subject, STEP_EMITTED, part};
  return &point->kind;
}

void link_emitted_program(instance *rt, const struct plan *plan,
                          const struct emitted_program *program) {
  memcpy(program->words, plan->words.items, plan->words.count * sizeof *program->words);
  program->words[SERVICE_ATTEND] = (uintptr_t)instance_attend;
  program->words[SERVICE_FAIL] = (uintptr_t)raise_failure;
  program->words[SERVICE_BOX] = (uintptr_t)box;
  program->words[SERVICE_STORE] = (uintptr_t)store;
  rt->engine_state = (void *)program->parts;

  FOR_EACH (i, plan->versions) {
    const struct planned_version *planned = plan->versions.items[i];
    struct placement at = program->placements[i];
    struct version *version = planned->version;
    version->code = set_point(&program->points[at.entry], version_procedure(version), at.part);
    FOR_EACH (r, planned->returns)
      set_point(&program->points[at.first_return + r], planned->returns.items[r], at.part);
    if (!version->signature.is_entry) continue;
    const struct function *function = version->function;
    rt->slots[function->procedure.code_slot] = (value){(uintptr_t)version->code};
    if (function->closure_slot) as_closure(rt->slots[function->closure_slot])->code = version->code;
  }
}
