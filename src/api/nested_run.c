#include "api/nested_run.h"

#include "runtime/condition.h"
#include "runtime/continuation.h"
#include "runtime/extent.h"
#include "runtime/object.h"

/* What a run puts aside: a vector, then two pairs, which make ROOT_SUSPENDED's first item. The new
 * run's root comes with them, so that there is one allocation to fail. */
struct suspension {
  struct saved {
    value length, ports[CURRENT_PORT_COUNT], extent, run;
  } saved;
  struct pair waiting, link;
  struct extent root;
};

_Static_assert(sizeof(struct saved) % OBJECT_ALIGNMENT == 0 &&
                   sizeof(struct extent) % OBJECT_ALIGNMENT == 0,
               "each part is an object");

void leaf_detach(instance *rt) { stack_fail_top_frame(rt); }

bool leaf_is_detached(const instance *rt) {
  return rt->stack_pointer == rt->stack->base ||
         frame_site(rt, rt->stack_pointer) == &failed_frame_site;
}

value leaf_result(instance *rt, value result) {
  if (!leaf_is_detached(rt)) return result;
  struct session *session = rt->session;
  if (!session->identity) session->identity = core_procedure(rt, "%identity");
  stack_drop_failed_frame(rt);
  rt->arguments[0] = result;
  continue_run(rt, rt->slots[session->identity]);
}

static void set_state_of_roots(instance *rt, value state) {
  as_extent(current_extent(rt)->root)->datum = as_extent(rt->roots[ROOT_RUN])->datum = state;
}

/* ROOT_SUSPENDED gets (continuation . saved state) in front. */
void run_suspend(instance *rt) {
  struct session *session = rt->session;
  if (session->depth == RUN_DEPTH_LIMIT)
    raise_error(rt, CONDITION_LIMIT, NULL_VALUE,
                "calls from %s into Scheme are nested more than %d deep",
                rt->host ? "the host" : "C", RUN_DEPTH_LIMIT);
  if (session->depth || rt->rooted_arena) prepare_for_errors(rt);
  struct suspension *made = heap_allocate(rt, sizeof *made, CONTENTS_TRACED);
  made->saved = (struct saved){make_fixnum(sizeof made->saved / WORD_SIZE - 1),
                               .extent = rt->roots[ROOT_EXTENT], .run = rt->roots[ROOT_RUN]};
  for (enum current_port i = 0; i < CURRENT_PORT_COUNT; i++)
    made->saved.ports[i] = *current_port(rt, i);
  made->waiting =
      (struct pair){rt->roots[ROOT_CONTINUATION], tag_pointer(&made->saved, TAG_VECTOR)};
  made->link = (struct pair){tag_pointer(&made->waiting, TAG_PAIR), rt->roots[ROOT_SUSPENDED]};
  value root = extent_fill_root(&made->root, current_extent(rt)->parameters);
  if (rt->stack_pointer != rt->stack->base) {
    leaf_detach(rt);
    made->waiting.car = continuation_copy(rt);
  }
  rt->roots[ROOT_SUSPENDED] = tag_pointer(&made->link, TAG_PAIR);
  stack_reset(rt);
  set_state_of_roots(rt, ROOT_IS_WAITING);
  rt->roots[ROOT_EXTENT] = rt->roots[ROOT_RUN] = root;
  session->depth++;
}

void run_resume(instance *rt, enum outcome outcome) {
  as_extent(rt->roots[ROOT_RUN])->datum = ROOT_HAS_ENDED;
  value waiting = car(rt->roots[ROOT_SUSPENDED]);
  const struct saved *saved = untag(cdr(waiting), TAG_VECTOR);
  rt->roots[ROOT_SUSPENDED] = cdr(rt->roots[ROOT_SUSPENDED]);
  rt->roots[ROOT_CONTINUATION] = car(waiting);
  rt->roots[ROOT_EXTENT] = saved->extent;
  rt->roots[ROOT_RUN] = saved->run;
  set_state_of_roots(rt, ROOT_IS_OPEN);
  rt->outcome = OUTCOME_RETURNED;
  rt->session->depth--;
  for (enum current_port i = 0; outcome != OUTCOME_RETURNED && i < CURRENT_PORT_COUNT; i++)
    heap_store(rt, current_port(rt, i), saved->ports[i]);
}

enum outcome run_nested(instance *rt, value procedure, size_t count, value *result) {
  run_suspend(rt);
  enum outcome outcome = run_procedure(rt, procedure, count, result);
  run_resume(rt, outcome);
  return outcome;
}
