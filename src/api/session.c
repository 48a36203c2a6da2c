/* Puts the parts of an instance together, and runs code until it returns, exits or fails. */
#include "api/session.h"

#include "backend/backend.h"
#include "builtins/port.h"
#include "runtime/backtrace.h"
#include "runtime/condition.h"
#include "runtime/stack.h"
#include "syntax/toplevel.h"

/* Root slots with the procedures of (ringtail core) that C calls. */
struct session {
  uint32_t run_forms, raise, abandon;
};

static void destroy_parts(instance *rt) {
  ports_destroy(rt);
  libraries_destroy(rt);
  compiler_destroy(rt);
}

static uint32_t core_procedure(instance *rt, const char *name) {
  const struct global *global = core_global(rt, name);
  rt->slots[global->slot] = compile_lambda(rt, global->constant, global->unit);
  return global->slot;
}

static void create_parts(instance *rt, void *unused) {
  (void)unused;
  rt->destroy_parts = destroy_parts;
  compiler_create(rt);
  rt->engine = &portable_engine;
#ifdef RINGTAIL_NATIVE
  if (rt->options.engine == ENGINE_NATIVE) rt->engine = &native_engine;
#endif
  rt->engine->create(rt);
  ports_create(rt);
  rt->session = NEW(&rt->permanent, struct session);
  rt->session->run_forms = core_procedure(rt, "%run-forms");
  rt->session->raise = core_procedure(rt, "raise");
  rt->session->abandon = core_procedure(rt, "%abandon");
}

instance *session_create(const struct options *options) {
  instance *rt = instance_create(options);
  if (!rt || catch_conditions(rt, create_parts, NULL)) return rt;
  instance_destroy(rt);
  return NULL;
}

static bool is_simple_definition(const struct node *node) {
  return node->kind == NODE_DEFINE_GLOBAL &&
         (node->set.value->kind == NODE_LAMBDA || node->set.value->kind == NODE_CONSTANT);
}

/* Most forms define a procedure, and need no code of their own. */
static value runnable(instance *rt, struct toplevel_form form) {
  if (!is_simple_definition(form.node)) return compile_form(rt, form.node, form.unit);
  struct node *definition = form.node->set.value;
  value defined = definition->kind == NODE_LAMBDA ? compile_lambda(rt, definition, form.unit)
                                                  : constant_value(rt, definition->constant);
  if (is_flonum(defined)) rt->compiler->floats_seen = true;
  return cons(rt, make_fixnum(form.node->set.global->slot), defined);
}

value take_forms(instance *rt) {
  value forms = NULL_VALUE;
  value *end = &forms;
  for (struct toplevel_form form; toplevel_take(rt, &form); end = &as_pair(*end)->cdr)
    *end = list1(rt, runnable(rt, form));
  return forms;
}

struct run {
  uint32_t procedure; /* a root slot; its argument is in rt->arguments */
  bool is_recovering; /* from a condition that C raised */
  value result;
};

static void name_operation(instance *rt, value condition) {
  if (rt->stack_pointer == rt->stack->base) return;
  const char *operation = frame_site(rt, rt->stack_pointer)->operation;
  if (!operation) return;
  value message = as_condition(condition)->message;
  size_t length;
  const char *text = string_to_utf8(rt, message, 0, string_length(message), &length);
  size_t prefix = strlen(operation) + 2;
  char *named = arena_allocate(&rt->scratch, prefix + length);
  memcpy(named, arena_format(&rt->scratch, "%s: ", operation), prefix);
  memcpy(named + prefix, text, length);
  as_condition(condition)->message = string_from_utf8(rt, named, prefix + length);
}

/* Makes it as if the code that failed had called `raise`. When a limit has been passed, the
 * continuation is dropped, to make room for the handler. No handler sees an interrupt. */
static void prepare_to_raise(instance *rt, struct run *run) {
  value condition = rt->roots[ROOT_CONDITION];
  int64_t kind = fixnum_value(as_condition(condition)->kind);
  if (rt->condition_wants_name) name_operation(rt, condition);
  stack_fail_top_frame(rt);
  if (run->is_recovering) attach_backtrace(rt, condition);
  if (kind >= CONDITION_STACK) stack_reset(rt);
  run->procedure = kind == CONDITION_INTERRUPT ? rt->session->abandon : rt->session->raise;
  rt->arguments[0] = condition;
  rt->roots[ROOT_CONDITION] = FALSE_VALUE;
}

static void enter_engine(instance *rt, void *context) {
  struct run *run = context;
  if (!run->procedure) {
    run->is_recovering =
        !run->is_recovering; /* if the backtrace itself finds no memory, do without */
    prepare_to_raise(rt, run);
    run->is_recovering = false;
  }
  run->result = rt->engine->run(rt, rt->slots[run->procedure], 1);
}

enum outcome run_forms(instance *rt, value forms, value *result) {
  struct run run = {.procedure = rt->session->run_forms};
  rt->arguments[0] = forms;
  rt->outcome = OUTCOME_RETURNED;
  while (!catch_conditions(rt, enter_engine, &run) && rt->outcome == OUTCOME_RETURNED)
    run.procedure = 0;
  stack_reset(rt);
  rt->roots[ROOT_WINDERS] = rt->roots[ROOT_HANDLERS] = NULL_VALUE;
  if (rt->outcome == OUTCOME_RETURNED) *result = run.result;
  return rt->outcome;
}

struct expansion {
  struct cursor *cursor;
  bool is_whole; /* try to take the source whole; cleared if it cannot be */
  value forms;
};

static void expand(instance *rt, void *context) {
  struct expansion *expansion = context;
  struct cursor *cursor = expansion->cursor;
  if (expansion->is_whole)
    expansion->is_whole = expand_program(rt, cursor->source);
  else
    cursor->at_end = !expand_next_form(rt, cursor->source, &cursor->offset, &cursor->fold_case,
                                       interaction_environment(rt));
  if (!cursor->at_end) expansion->forms = take_forms(rt);
}

static enum outcome expand_and_run(instance *rt, struct expansion *expansion, value *result) {
  rt->roots[ROOT_BACKTRACE] = FALSE_VALUE;
  if (!catch_conditions(rt, expand, expansion)) return OUTCOME_REFUSED;
  return expansion->cursor->at_end ? OUTCOME_RETURNED : run_forms(rt, expansion->forms, result);
}

enum outcome run_next_form(instance *rt, struct cursor *cursor, value *result) {
  return expand_and_run(rt, &(struct expansion){.cursor = cursor}, result);
}

enum outcome run_each_form(instance *rt, const struct source *source, value *result) {
  struct cursor cursor = {.source = source};
  enum outcome outcome = OUTCOME_RETURNED;
  *result = UNSPECIFIED;
  while (outcome == OUTCOME_RETURNED && !cursor.at_end)
    outcome = run_next_form(rt, &cursor, result);
  return outcome;
}

enum outcome run_source(instance *rt, const struct source *source) {
  struct expansion expansion = {.cursor = &(struct cursor){.source = source}, .is_whole = true};
  value result;
  enum outcome outcome = expand_and_run(rt, &expansion, &result);
  return outcome != OUTCOME_RETURNED || expansion.is_whole ? outcome
                                                           : run_each_form(rt, source, &result);
}
