/* The native engine's side of the interface to the run time. */
#include "backend/native/machine.h"

/* So that code which moves frames needs no test for a watermark. */
static const struct site barrier_site = {.frame_size = FRAME_SIZE_LIMIT};

static void create(instance *rt) {
  code_space_create(rt);
  const struct native *native = native_of(rt);
  rt->stack->sites = native->sites;
  rt->stack->code_start = (uintptr_t)native->executable;
  make_shared_stubs(rt);
  struct return_addresses addresses = native->stubs.returns;
  stack_set_addresses(rt, addresses, rt->compiler->unit);
  *site_entry(native, addresses.barrier) = &barrier_site;
  *site_entry(native, addresses.resuming) = &rt->stack->resuming_site;
  *site_entry(native, addresses.failed) = &failed_frame_site;
}

static value run(instance *rt, value closure, size_t count) {
  return native_of(rt)->stubs.enter(rt, closure, make_fixnum((int64_t)count));
}

static value resume(instance *rt) { return native_of(rt)->stubs.resume(rt); }

static const void *compile(instance *rt, struct version *version) {
  return emit_version(rt, version, compile_version(rt, version, &native_machine.target));
}

const struct engine native_engine = {
    .target = &native_machine.target,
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
