/* Tarjan's algorithm, with the path of the search in an array. */
#include "compiler/components.h"

enum { UNASSIGNED = INT32_MAX };

struct search {
  const struct digraph *graph;
  uint32_t *component, *number, *lowest, *next_edge;
  uint32_t *path, *waiting;
  uint32_t path_length, waiting_count, visited, component_count;
};

static void enter(struct search *search, uint32_t vertex) {
  search->number[vertex] = search->lowest[vertex] = ++search->visited;
  search->component[vertex] = UNASSIGNED;
  search->path[search->path_length++] = search->waiting[search->waiting_count++] = vertex;
}

static void leave(struct search *search, uint32_t vertex) {
  search->path_length--;
  if (search->lowest[vertex] == search->number[vertex]) {
    while (search->component[vertex] == UNASSIGNED)
      search->component[search->waiting[--search->waiting_count]] = search->component_count;
    search->component_count++;
    return;
  }
  uint32_t *lowest = &search->lowest[search->path[search->path_length - 1]];
  if (search->lowest[vertex] < *lowest) *lowest = search->lowest[vertex];
}

static void search_from(struct search *search, uint32_t root) {
  enter(search, root);
  while (search->path_length) {
    uint32_t from = search->path[search->path_length - 1];
    const struct vertex *vertex = &search->graph->vertices.items[from];
    if (search->next_edge[from] == vertex->edges.count) {
      leave(search, from);
      continue;
    }
    uint32_t to = vertex->edges.items[search->next_edge[from]++];
    if (!search->number[to])
      enter(search, to);
    else if (search->component[to] == UNASSIGNED && search->number[to] < search->lowest[from])
      search->lowest[from] = search->number[to];
  }
}

uint32_t *find_components(struct arena *arena, const struct digraph *graph, uint32_t *count) {
  size_t size = graph->vertices.count;
  struct search search = {.graph = graph};
  uint32_t **arrays[] = {&search.component, &search.number, &search.lowest,
                         &search.next_edge, &search.path,   &search.waiting};
  for (size_t i = 0; i < COUNT_OF(arrays); i++) *arrays[i] = NEW_ARRAY(arena, uint32_t, size);
  for (uint32_t vertex = 0; vertex < size; vertex++)
    if (!search.number[vertex]) search_from(&search, vertex);
  *count = search.component_count;
  return search.component;
}
