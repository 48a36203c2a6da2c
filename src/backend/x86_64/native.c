/* The native engine's side of the interface to the run time. */
#include "backend/x86_64/native.h"

#include "runtime/stack.h"

static const struct target target = {
    .general_count = GENERAL_REGISTER_COUNT,
    .float_count = FLOAT_REGISTER_COUNT,
    .trail_register = VECTOR_TRAIL_REGISTER,
    .preserved_by_leaves = 1 << 6 | 1 << 7 | 1 << 10 | 1 << 11, /* rbx, rbp, r12, r13 */
};

static void create(instance *rt) {
  code_space_create(rt);
  rt->stack->sites = native_of(rt)->sites;
  rt->stack->code_start = (uintptr_t)native_of(rt)->executable;
  make_shared_stubs(rt);
  const struct stubs *stubs = &native_of(rt)->stubs;
  stack_set_barrier(rt, stubs->barrier, stubs->resuming, rt->compiler->unit);
  *site_entry(native_of(rt), stubs->resuming) = &rt->stack->resuming_site;
}

static value run(instance *rt, value closure, size_t count) {
  return native_of(rt)->stubs.enter(rt, closure, make_fixnum((int64_t)count));
}

static value resume(instance *rt) { return native_of(rt)->stubs.resume(rt); }

static const void *compile(instance *rt, struct version *version) {
  return emit_version(rt, version, compile_version(rt, version, &target));
}

const struct engine native_engine = {
    .target = &target,
    .create = create,
    .destroy = code_space_destroy,
    .run = run,
    .resume = resume,
    .compile = compile,
    .make_stub = make_procedure_stub,
    .free_code = code_space_free,
    .survive_fork = code_space_survive_fork,
    .probe = &native_probe,
};
