/* The engines, and the services of the run time that both call. */
#ifndef RINGTAIL_BACKEND_BACKEND_H
#define RINGTAIL_BACKEND_BACKEND_H

#include "compiler/graph.h"
#include "runtime/engine.h"

#include <stdnoreturn.h>

extern const struct engine portable_engine;
#ifdef RINGTAIL_NATIVE
extern const struct engine native_engine;
#endif

/* Compiles the version if need be. Never collects. */
const void *version_code(instance *rt, struct version *version);

/* For a closure whose code is still its procedure's stub: gives it the true code, and returns that.
 */
const void *resolve_closure(instance *rt, value closure);

/* For a double that cannot be an immediate. */
value box_float_bits(instance *rt, uint64_t bits);

/* Raises the error of the check whose site is on top of the stack. */
noreturn void raise_failure(instance *rt);

#endif
