/* Decides at each point whether to stop, and hands a stop to the front end.
 *
 * Steps go by the position of a frame, which a tail call does not change. So a step over a tail
 * call ends where its result arrives, unless the call comes round to the same procedure, as a loop
 * does.
 */
#include "cli/debug/debugger.h"

#include "api/nested_run.h"
#include "api/process.h"
#include "api/threads.h"
#include "compiler/term.h"
#include "report/diagnostic.h"
#include "runtime/backtrace.h"
#include "runtime/condition.h"
#include "runtime/stack.h"
#include "runtime/symbol.h"
#include "syntax/library.h"

static struct debugger *debugger_of(instance *rt) { return expansion_supervisor(rt)->context; }

static value activation_of(value scope) {
  while (is_vector(as_vector(scope)->items[SCOPE_PARENT]))
    scope = as_vector(scope)->items[SCOPE_PARENT];
  return scope;
}

static bool is_in_steps_thread(const struct debugger *d) {
  if (is_in_thread(d->rt) != d->step.is_in_thread) return false;
  return !d->step.is_in_thread ||
         same(d->rt->slots[d->step.current_thread], *debugger_slot(d, SLOT_THREAD));
}

static bool step_ends(struct debugger *d, const struct point *point, value scope) {
  if (d->step.motion == MOTION_CONTINUE || !is_in_steps_thread(d)) return false;
  int64_t depth = d->position - d->step.position;
  if (d->step.motion == MOTION_IN) return !point->is_return || depth < 0;
  bool is_same_activation = same(activation_of(scope), *debugger_slot(d, SLOT_STEP));
  if (d->step.motion == MOTION_OUT && (is_same_activation || point->entered)) {
    if (depth < 0) d->step.position = d->position; /* and that frame has yet to return */
    return false;
  }
  if (depth < 0) return true;
  if (point->is_return) return false;
  /* The body of a guard or the like has a frame of its own. */
  if (is_same_activation) return !depth || point->lambda != d->step.from->lambda;
  if (!point->owner) return !depth;
  return !depth && d->step.motion == MOTION_OVER && point->owner == d->step.from->owner;
}

/* No other thread may run from now to the end of the stop. */
static void hold_threads(struct debugger *d) {
  if (d->rt->preempt) d->preempt = d->rt->preempt;
  d->rt->preempt = NULL;
}

static value test_point(instance *rt, value address, value scope) {
  struct debugger *d = debugger_of(rt);
  struct point *point = (struct point *)(uintptr_t)address.bits;
  if (d->is_stopped || expansion_is_under_way(rt)) return FALSE_VALUE;
  if (atomic_load_explicit(d->attention, memory_order_relaxed) && !point->is_return) {
    atomic_store(d->attention, false);
    d->is_pausing = d->wants_pause(d);
  }
  d->position = fixnum_value(stack_position(rt));
  d->is_due = step_ends(d, point, scope);
  if (!d->is_due && !d->is_pausing && !point_is_marked(d, point)) return FALSE_VALUE;
  hold_threads(d);
  d->point = point;
  *debugger_slot(d, SLOT_SCOPE) = scope;
  return TRUE_VALUE;
}

const struct primitive stop_test = {
    "%stops?", LEAF(test_point), {T_ANY, T_ANY}, T_BOOLEAN, P_NAMELESS | P_NO_ALLOCATION};

struct trial {
  struct breakpoint *breakpoint;
  bool holds;
};

static void try_condition(instance *rt, void *context) {
  struct debugger *d = debugger_of(rt);
  struct trial *trial = context;
  struct breakpoint *breakpoint = trial->breakpoint;
  struct span at = d->point->span;
  *debugger_slot(d, SLOT_VARIABLES) = scope_variables(rt, *debugger_slot(d, SLOT_SCOPE), at);
  breakpoint->compiled.arena = d->arena;
  struct map_entry *slot = map_enter(&breakpoint->compiled, (uintptr_t)d->point);
  if (!slot->word) {
    value compiled =
        compile_in_scope(d, text_cursor(rt, breakpoint->condition), environment_at(d, at));
    slot->word = unit_add_slot(library_table(rt)->unit, compiled);
  }
  trial->holds = is_true(run_in_scope(d, rt->slots[slot->word]));
}

/* A condition that fails is worth a stop too. */
static void find_breakpoint(struct debugger *d, struct stop *stop) {
  for (struct breakpoint *b = d->breakpoints; b && !stop->breakpoint; b = b->next) {
    if (!breakpoint_is_at(b, d->point)) continue;
    struct trial trial = {b, true};
    if (b->condition && !catch_conditions(d->rt, try_condition, &trial))
      stop->message = failure_message(d->rt, d->arena);
    if (trial.holds) stop->breakpoint = b;
  }
}

static void begin_step(struct debugger *d, enum motion motion) {
  d->step.motion = d->point ? motion : MOTION_CONTINUE;
  *debugger_slot(d, SLOT_STEP) = FALSE_VALUE;
  if (d->step.motion == MOTION_CONTINUE) return;
  instance *rt = d->rt;
  d->step.from = d->point;
  d->step.position = d->position;
  *debugger_slot(d, SLOT_STEP) = activation_of(*debugger_slot(d, SLOT_SCOPE));
  d->step.is_in_thread = is_in_thread(rt);
  if (!d->step.is_in_thread) return;
  struct environment *scheduler = open_built_in_library(rt, catalogue_find(SCHEDULER_LIBRARY));
  struct name current = {symbol_pinned(rt, "current"), NULL};
  d->step.current_thread = environment_find(rt, scheduler, current, LATEST).binding->global->slot;
  *debugger_slot(d, SLOT_THREAD) = rt->slots[d->step.current_thread];
}

static void consult(instance *rt, void *unused) {
  (void)unused;
  struct debugger *d = debugger_of(rt);
  struct stop stop = {STOP_ERROR, .has_returned = d->point && d->point->is_return};
  if (d->point) {
    find_breakpoint(d, &stop);
    if (!stop.breakpoint && !d->is_due && !d->is_pausing) return;
    stop.reason = stop.breakpoint ? STOP_BREAKPOINT
                  : d->is_pausing ? STOP_PAUSE
                  : d->step.from  ? STOP_STEP
                                  : STOP_ENTRY;
    *debugger_slot(d, SLOT_BACKTRACE) = backtrace_capture(rt, true);
  } else {
    rt->roots[ROOT_CONDITION] = *debugger_slot(d, SLOT_VALUE);
    stop.message = failure_message(rt, d->arena);
  }
  survey_threads(d);
  enum motion motion = d->on_stop(d, &stop);
  if (motion == MOTION_QUIT)
    d->step.motion = motion;
  else
    begin_step(d, motion);
}

/* `backtrace` is #f at a point. Otherwise `item` has been raised, and nothing catches it. */
static value stop(instance *rt, value item, value backtrace) {
  struct debugger *d = debugger_of(rt);
  if (is_true(backtrace)) {
    if (d->is_stopped || d->ignores_errors || rt->pipe_is_closed || expansion_is_under_way(rt))
      return UNSPECIFIED;
    d->point = NULL;
    hold_threads(d);
  }
  leaf_detach(rt);
  *debugger_slot(d, SLOT_VALUE) = item;
  *debugger_slot(d, SLOT_BACKTRACE) = backtrace;
  d->is_stopped = true;
  bool has_consulted = catch_conditions(rt, consult, NULL);
  d->is_stopped = d->is_pausing = false;
  if (d->preempt) rt->preempt = d->preempt;
  for (size_t i = 0; i <= SLOT_SCOPE; i++) *debugger_slot(d, i) = FALSE_VALUE;
  if (!has_consulted) raise_condition(rt, rt->roots[ROOT_CONDITION]);
  if (d->step.motion != MOTION_QUIT) return leaf_result(rt, UNSPECIFIED);
  rt->outcome = OUTCOME_EXITED;
  rt->exit_status = d->point ? 0 : STATUS_UNCAUGHT;
  raise_condition(rt, FALSE_VALUE);
}

static const struct primitive stop_row = {
    "%stop", LEAF(stop), {T_ANY, T_ANY}, T_OTHER, P_NAMELESS | P_CONTROL};

static struct node *revise(instance *rt, struct toplevel_form form,
                           struct environment *environment) {
  struct debugger *d = debugger_of(rt);
  if (form.unit->built_in || d->is_evaluating) return form.node;
  note_region(d, form.node->span, environment);
  return d->on_stop ? instrument(d, form.node, form.unit) : form.node;
}

void debugger_attach(struct debugger *d, instance *rt) {
  d->rt = rt;
  for (size_t i = 0; i < DEBUGGER_SLOT_COUNT; i++)
    d->slots[i] = unit_add_slot(library_table(rt)->unit, FALSE_VALUE);
  *debugger_slot(d, SLOT_INPUT) = *current_port(rt, CURRENT_INPUT);
  expansion_supervisor(rt)->revise = revise;
  expansion_supervisor(rt)->context = d;
  if (!d->on_stop) return;
  uint32_t slot = function_closure_slot(primitive_function(rt, &stop_row));
  rt->roots[ROOT_DEBUGGER] = rt->slots[slot];
  d->step.position = INT64_MIN / 2;
  d->step.motion = d->stops_on_entry ? MOTION_IN : MOTION_CONTINUE;
}
