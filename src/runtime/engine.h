/* What the run time asks of an engine.
 *
 * An engine runs compiled code on the Scheme stack. Whenever it calls C, rt->stack_pointer points
 * at a return address, rt->heap_top is up to date, and live registers are in rt->registers. It
 * reads all three back afterwards, since C may have moved the frame or collected. stack.h says how
 * a return address leads to its site. */
#ifndef RINGTAIL_RUNTIME_ENGINE_H
#define RINGTAIL_RUNTIME_ENGINE_H

#include "runtime/instance.h"
#include "runtime/site.h"

struct target;
struct version;

struct engine {
  const struct target *target; /* what its code is compiled for */
  /* Makes rt->engine_state, and calls stack_set_addresses. */
  void (*create)(instance *rt);
  void (*destroy)(instance *rt); /* may be NULL */
  /* Calls `closure` with `count` values from rt->arguments, to return to the address on top of the
   * stack. Gives the value that reaches the end of the continuation. */
  value (*run)(instance *rt, value closure, size_t count);
  /* The same, but it carries on from a poll, whose frame is on top and whose registers are saved.
   */
  value (*resume)(instance *rt);
  /* Makes the code of a version, which is preceded by the address of its procedure. */
  const void *(*compile)(instance *rt, struct version *version);
  /* The `code` for closures of a procedure that has not been compiled yet. */
  const void *(*make_stub)(instance *rt, struct procedure *procedure);

  void (*free_code)(instance *rt, struct unit *unit);
  void (*survive_fork)(instance *rt); /* needed only if it sets rt->is_unforked */
  const struct probe *probe;          /* may be NULL */
};

static inline bool engine_has_forked(const instance *rt) {
  return rt->is_unforked && !*rt->is_unforked;
}

/* Comes between foreign code, which may have forked, and any code of the engine. If the process is
 * a child that cannot be given code of its own, this raises, and that ends the run. */
static inline void engine_survive_fork(instance *rt) {
  if (engine_has_forked(rt)) rt->engine->survive_fork(rt);
}

#endif
