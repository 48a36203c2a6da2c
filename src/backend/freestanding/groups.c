/* Gathers each cycle of the call graph into a group, which will be one function in C.
 *
 * Takes: functions with their types and calls.  Gives: t->groups, callees first, and new variables
 * for the parameters. The bodies must then be converted again, to make jumps of the calls. */
#include "backend/freestanding/translator.h"
#include "compiler/components.h"

/* States that hand `data` and `i` to each other then have nothing to move. An assigned parameter
 * stays a member's own, but all members reach a captured variable through one pointer. */
static const void *sharing_key(struct translator *t, struct map *names,
                               const struct c_parameter *parameter) {
  if (parameter->is_pointer) return parameter->source;
  if (parameter->source->assigned || parameter->is_declared_const) return parameter;
  struct map_entry *entry = map_enter(names, parameter->source->name.bits);
  if (!entry->pointer) entry->pointer = NEW_ARRAY(t->arena, char, C_TYPE_COUNT);
  return (char *)entry->pointer + parameter->type;
}

static bool has_variable(const struct c_function *function, size_t count,
                         const struct c_variable *variable) {
  for (size_t i = 0; i < count; i++)
    if (function->parameters.items[i].variable == variable) return true;
  return false;
}

static void share_parameters(struct translator *t, struct c_group *group) {
  struct map names = {.arena = t->arena}, shared = {.arena = t->arena};
  FOR_EACH (i, group->members) {
    struct c_function *member = group->members.items[i];
    FOR_EACH (j, member->parameters) {
      struct c_parameter *parameter = &member->parameters.items[j];
      if (!parameter->variable) continue;
      struct map_entry *entry = map_enter(&shared, (uintptr_t)sharing_key(t, &names, parameter));
      if (!entry->pointer || has_variable(member, j, entry->pointer)) {
        entry->pointer = new_parameter(t, parameter);
        PUSH(t->arena, group->parameters, entry->pointer);
      }
      parameter->variable = entry->pointer;
    }
  }
}

static void bound_recursion(struct translator *t, struct c_group *group,
                            const struct c_function *caller, const struct c_call *call) {
  FOR_EACH (i, group->members) {
    const struct c_function *member = group->members.items[i];
    enum c_type type = member->result.type;
    if (member->max_depth > group->max_depth) group->max_depth = member->max_depth;
    if (is_scalar(type) && !group->results[type])
      group->results[type] = new_c_variable(t, "result", type);
  }
  if (group->max_depth) return;
  const char *hint = arena_format(
      t->arena, "make it a tail call, or state a bound by starting %s with (max-depth N)",
      caller->hint);
  if (call->callee == caller)
    REFUSE(t, call->span, hint, "recursion with no bound: %s calls itself, not in tail position",
           caller->hint);
  REFUSE(t, call->span, hint,
         "recursion with no bound: %s leads back to %s, and this is not a tail call",
         call->callee->hint, caller->hint);
}

static void study_calls(struct translator *t, const struct c_function *caller) {
  struct c_group *group = caller->group;
  FOR_EACH (i, caller->calls) {
    const struct c_call *call = &caller->calls.items[i];
    if (call->callee->group != group) continue;
    group->is_cycle = true;
    if (!call->is_tail && !group->max_depth) bound_recursion(t, group, caller, call);
  }
}

void group_functions(struct translator *t) {
  struct digraph graph = {0};
  FOR_EACH (i, t->functions) {
    const struct c_function *function = t->functions.items[i];
    struct vertex vertex = {0};
    FOR_EACH (j, function->calls)
      PUSH(t->arena, vertex.edges, function->calls.items[j].callee->index);
    PUSH(t->arena, graph.vertices, vertex);
  }
  uint32_t count;
  const uint32_t *component = find_components(t->arena, &graph, &count);
  struct c_group *groups = NEW_ARRAY(t->arena, struct c_group, count);

  FOR_EACH (i, t->functions) {
    struct c_function *function = t->functions.items[i];
    function->group = &groups[component[i]];
    function->is_entry |= function->linkage == LINKAGE_EXPORTED;
    FOR_EACH (j, function->calls) {
      struct c_function *callee = function->calls.items[j].callee;
      callee->is_entry |= component[callee->index] != component[i];
    }
  }
  for (int pass = 0; pass < 2; pass++)
    FOR_EACH (i, t->functions) {
      struct c_function *function = t->functions.items[i];
      if (function->linkage == LINKAGE_IMPORTED || function->is_entry != (pass == 0)) continue;
      PUSH(t->arena, function->group->members, function);
      function->group->entry_count += function->is_entry;
    }

  for (struct c_group *group = groups; group < groups + count; group++) {
    if (!group->entry_count) continue;
    FOR_EACH (i, group->members) study_calls(t, group->members.items[i]);
    share_parameters(t, group);
    PUSH(t->arena, t->groups, group);
  }
}
