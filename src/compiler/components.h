/* Strongly connected components of a directed graph, by Tarjan's algorithm, without recursion. */
#ifndef RINGTAIL_COMPILER_COMPONENTS_H
#define RINGTAIL_COMPILER_COMPONENTS_H

#include "runtime/arena.h"

struct digraph {
  ARRAY(struct vertex { ARRAY(uint32_t) edges; }) vertices;
};

/* The number of each vertex's component. No edge leads to a component with a higher number, and
 * vertices are otherwise taken in order. */
uint32_t *find_components(struct arena *arena, const struct digraph *graph, uint32_t *count);

#endif
