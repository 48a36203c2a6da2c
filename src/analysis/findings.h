/* What can be found wrong with a program before it runs. */
#ifndef RINGTAIL_ANALYSIS_FINDINGS_H
#define RINGTAIL_ANALYSIS_FINDINGS_H

#include "analysis/calls.h"

struct finding {
  struct span span;
  const char *message;
  const char *hint; /* or NULL */
  struct span note_span;
  const char *note; /* or NULL */
  bool is_warning;
  bool is_unneeded; /* the warning is that the text does nothing */
};

/* They go in the arena of the graph that they are about. */
struct findings {
  struct finding *items;
  size_t count, capacity;
  bool is_partial; /* forms were left out of the graph, so a missing call proves nothing */
};

/* findings.c */

/* Raises a condition if an analysis that holds so many bytes has passed the heap limit. */
void check_analysis_memory(instance *rt, size_t bytes);
/* By file and place, with repeats removed. */
void sort_findings(struct findings *findings);
/* Uses of names that have no definition, but for the symbols in `excused`. */
void find_unbound_names(const struct call_graph *graph, const struct map *excused,
                        struct findings *findings);
void find_wrong_counts(const struct call_graph *graph, struct findings *findings);
/* Raises the first false assertion of the forms, if there is one. */
void enforce_assertions(instance *rt, struct node *const *forms, size_t count);

/* assertions.c */

/* Each tail-call, define-tailrec and the like that does not hold. */
void find_false_assertions(const struct call_graph *graph, struct findings *findings);
/* Each call that keeps a frame, on any cycle of known calls. */
void find_growing_cycles(const struct call_graph *graph, struct findings *findings);

/* For each body, the number of its strongly connected group under known calls. */
const uint32_t *find_call_cycles(const struct call_graph *graph);

#endif
