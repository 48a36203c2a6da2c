/* The portable engine's side of the interface to the run time. */
#include "backend/portable/portable.h"

#include "runtime/stack.h"

const struct target portable_target = {
    .general_count = 24,
    .float_count = 24,
    .trail_register = TRAIL_REGISTER,
    .preserved_by_leaves =
        ~((((uint64_t)1 << PRIMITIVE_PARAMETER_LIMIT) - 1) << FIRST_LEAF_REGISTER),
};

static void create(instance *rt) {
  struct step *steps = NEW_ARRAY(&rt->permanent, struct step, 2);
  steps[0] = (struct step){.kind = STEP_BARRIER, .site = &rt->stack->resuming_site};
  steps[1] = (struct step){.kind = STEP_BARRIER, .site = &failed_frame_site};
  stack_set_addresses(rt, (struct return_addresses){steps, steps + 1, steps + 2},
                      rt->compiler->unit);
}

static value run(instance *rt, value closure, size_t count) {
  for (size_t i = 0; i < ARGUMENT_REGISTERS; i++) rt->registers[i] = rt->arguments[i].bits;
  rt->registers[CLOSURE_REGISTER] = closure.bits;
  rt->registers[TRAIL_REGISTER] = 0;
  rt->registers[COUNT_REGISTER] = make_fixnum((int64_t)count).bits;
  return interpret(rt, as_closure(closure)->code);
}

static value resume(instance *rt) {
  return interpret(rt, (const struct step *)(uintptr_t)rt->stack_pointer++->bits);
}

static const void *compile(instance *rt, struct version *version) {
  return translate_version(rt, version, compile_version(rt, version, &portable_target));
}

static const void *make_stub(instance *rt, struct procedure *procedure) {
  (void)rt;
  struct step *stub = allocate_steps(procedure, 1);
  stub->kind = STEP_RESOLVE;
  return stub;
}

/* Steps are in the arenas of their units, so there is nothing else to free. */
const struct engine portable_engine = {.target = &portable_target,
                                       .create = create,
                                       .run = run,
                                       .resume = resume,
                                       .compile = compile,
                                       .make_stub = make_stub};
