/* The compiler's pipeline, and its way in from the top level. */
#include "compiler/term.h"

/* For one procedure. */
enum { LEAST_MEMORY_LIMIT = 1 << 29 };

void compiler_create(instance *rt) {
  struct compiler *compiler = rt->compiler = NEW(&rt->permanent, struct compiler);
  compiler->arena.rt = rt;
  size_t heap_limit = rt->options.heap_limit;
  compiler->arena.limit = heap_limit > LEAST_MEMORY_LIMIT ? heap_limit : LEAST_MEMORY_LIMIT;
  compiler->wrappers.arena = compiler->rules.arena = &rt->permanent;
  compiler->unit = unit_create(rt, true);
  if (rt->options.history == HISTORY_FULL) rt->options.disabled |= 1U << OPTIMISE_INLINE;
}

void compiler_destroy(instance *rt) {
  if (rt->compiler) arena_free(&rt->compiler->arena);
}

value compile_lambda(instance *rt, struct node *lambda, struct unit *unit) {
  return rt->slots[function_closure_slot(toplevel_function(routine_of(lambda, unit)))];
}

value compile_constant(instance *rt, const struct node *constant, struct unit *unit) {
  unit_facts(unit); /* so that its flonums count */
  return constant_value(rt, constant->constant);
}

value compile_form(instance *rt, struct node *form, struct unit *unit) {
  struct node *lambda = lambda_of_form(form, unit);
  struct routine *routine = (unit->is_passing ? unstudied_routine : routine_of)(lambda, unit);
  routine->info.toplevel = true;
  return rt->slots[function_closure_slot(toplevel_function(routine))];
}

static bool dumps(const instance *rt, enum stage stage, const struct function *function) {
  return rt->options.dumped >> stage & 1 && !function->routine->info.hidden;
}

static void inspect(instance *rt, const struct graph *graph, const struct version *version,
                    enum stage stage) {
  if (dumps(rt, stage, version->function)) print_graph(graph, version, stage);
  if (rt->options.verify) verify_graph(rt, graph, stage);
}

struct graph *compile_version(instance *rt, struct version *version, const struct target *target) {
  struct function *function = version->function;
  rt->compiler->arena.work = &function->routine->info.span;
  arena_reset(&rt->compiler->arena);
  if (!function->is_ready && !function->local) {
    routine_of(function->routine->node, function->routine->unit);
    simplify_function(rt, function);
    convert_closures(rt, function);
    function->is_ready = true;
    if (dumps(rt, STAGE_TERMS, function)) print_function(rt, function);
    arena_reset(&rt->compiler->arena);
  }
  struct graph *flow = build_flow(rt, version, target);
  if (optimises(rt, OPTIMISE_REUSE)) {
    drop_copies(flow);
    reuse_values(rt, flow);
  }
  park_values(flow);
  find_liveness(flow);
  inspect(rt, flow, version, STAGE_FLOW);

  struct graph *graph = specialise(rt, version, flow);
  if (optimises(rt, OPTIMISE_SEARCH)) make_searches(graph);
  place_polls(graph);
  lay_out(graph);
  find_liveness(graph);
  find_parked_liveness(graph, &function->procedure.unit->arena);
  inspect(rt, graph, version, STAGE_LOW);

  allocate_registers(graph, target, function->procedure.unit);
  inspect(rt, graph, version, STAGE_REGISTERS);
  rt->statistics.compiled_versions++;
  FOR_EACH (i, graph->blocks)
    rt->statistics.compiled_instructions += graph->blocks.items[i]->instructions.count;
  return graph;
}
