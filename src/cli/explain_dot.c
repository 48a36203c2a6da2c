/* `ringtail explain --format=dot`: the call graph, in the language of Graphviz.
 *
 * A tail call is dashed, and the calls on a cycle that grows the stack are red. Built-in procedures
 * are left out, but not the calls that they make of the user's. */
#include "analysis/findings.h"
#include "cli/call_kinds.h"
#include "cli/explain.h"

struct drawing {
  const struct examination *e;
  const uint32_t *cycles;
  bool *grows;         /* by cycle */
  struct bodies nodes; /* numbered from 1; node 0 is for unknown callees */
  uint32_t *numbers;   /* by body */
  struct map edges;    /* that have been drawn */
  bool has_unknown;
};

/* The first clause of the procedure that a body is drawn as a part of. */
static const struct body *whole_of(const struct body *body) {
  while (body->parent && (is_part_of_parent(body) || body->node->lambda.origin == LAMBDA_PARTIAL))
    body = body->parent;
  return body - body->clause;
}

static void print_escaped(const char *text) {
  for (; *text; text++) {
    if (*text == '"' || *text == '\\') putchar('\\');
    if (*text == '&')
      printf("&amp;");
    else
      putchar((unsigned char)*text < ' ' ? ' ' : *text);
  }
}

static uint32_t draw_node(struct drawing *d, const struct body *body) {
  if (d->numbers[body->index]) return d->numbers[body->index];
  PUSH(d->e->arena, d->nodes, body);
  printf("  n%zu [label=\"", d->nodes.count);
  print_escaped(body_name(body));
  struct span span = body->node->span;
  if (is_named_procedure(body)) {
    printf("\\n%s", stack_kind_name(stack_use_of(d->e->stacks, body->node).kind));
  } else if (span.source) {
    printf("\\nline %u", source_position(span.source, span.start).line);
  }
  printf("\"];\n");
  return d->numbers[body->index] = (uint32_t)d->nodes.count;
}

static void draw_call(struct drawing *d, uint32_t from, const struct call *call) {
  const struct body *callee = call->callee;
  if (call->target && (!callee || callee->is_built_in || is_part_of_parent(callee) ||
                       callee->node->lambda.origin == LAMBDA_GENERATED))
    return;
  if (!callee && !d->has_unknown) printf("  n0 [label=\"unknown\", shape=plaintext];\n");
  d->has_unknown |= !callee;
  uint32_t to = callee ? draw_node(d, whole_of(callee)) : 0, cycle = d->cycles[call->caller->index];
  bool tail = is_part_of_parent(call->caller) ? !whole_wait(call).kind : is_tail(call);
  bool grows = callee && d->cycles[callee->index] == cycle && d->grows[cycle];
  if (map_enter(&d->edges, (uintptr_t)from << 34 | (uintptr_t)to << 2 | tail << 1 | grows)->word++)
    return;
  printf("  n%u -> n%u [style=%s%s];\n", from, to, tail ? "dashed" : "solid",
         grows ? ", color=red" : "");
}

/* A lambda that is only passed on gets a node if it calls anything. */
static void draw_calls(struct drawing *d, const struct body *whole, const struct body *body) {
  check_c_stack(d->e->rt);
  if (is_generated(body)) return;
  FOR_EACH (i, body->calls) draw_call(d, d->numbers[whole->index], body->calls.items[i]);
  const struct bodies *children = &d->e->children[body->index];
  FOR_EACH (i, *children) {
    const struct body *child = children->items[i];
    if (whole_of(child) == whole)
      draw_calls(d, whole, child);
    else if (child->calls.count && !is_generated(child))
      draw_node(d, child);
  }
}

void write_call_graph(const struct examination *e, struct bodies procedures) {
  const struct call_graph *graph = e->graph;
  struct drawing d = {.e = e, .cycles = find_call_cycles(graph), .edges.arena = e->arena};
  d.grows = NEW_ARRAY(e->arena, bool, graph->bodies.count + 1);
  d.numbers = NEW_ARRAY(e->arena, uint32_t, graph->bodies.count);
  FOR_EACH (i, graph->bodies) {
    FOR_EACH (c, graph->bodies.items[i]->calls) {
      const struct call *call = graph->bodies.items[i]->calls.items[c];
      if (call->callee && !is_tail(call) && !is_cons_call(call) &&
          d.cycles[call->callee->index] == d.cycles[i])
        d.grows[d.cycles[i]] = true;
    }
  }
  printf("digraph calls {\n  node [shape=box, style=rounded];\n");
  FOR_EACH (i, procedures) draw_node(&d, procedures.items[i]);
  FOR_EACH (i, d.nodes) draw_calls(&d, d.nodes.items[i], d.nodes.items[i]);
  printf("}\n");
}
