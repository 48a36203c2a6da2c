/* A profile: weights on the tree of the stacks that were sampled.
 *
 * A stack is a backtrace as a report tells it, so it has tail callers and inlined procedures, and
 * no built-in ones. A weight is nanoseconds of processor time, or bytes. */
#ifndef RINGTAIL_CLI_PROFILE_PROFILE_H
#define RINGTAIL_CLI_PROFILE_PROFILE_H

#include "report/history.h"
#include "runtime/map.h"

#include <stdio.h>

/* A procedure, or something else that takes time, such as "[collection]". */
struct subject {
  const char *name;
  struct span span;
  bool is_apart; /* from the program */
  uint64_t self, total;
  uint64_t last_sample; /* that counted toward the total */
  uint32_t number;
};

struct profiled_line {
  const struct subject *subject;
  struct span span;
  uint64_t weight;
};

struct stack_node {
  struct subject *subject; /* NULL at the root */
  bool is_tail_called;
  struct stack_node *parent;
  ARRAY(struct stack_node *) children;
  uint64_t self, total;
  uint32_t number, depth;
};

struct profile {
  struct arena arena;
  bool is_of_allocation;
  uint64_t sample_count;
  struct stack_node root;
  uint32_t node_count;
  ARRAY(struct subject *) subjects;
  ARRAY(struct profiled_line *) lines;
  struct map subject_index, line_index, node_index;
};

/* tree.c */
void profile_create(struct profile *profile, instance *rt, bool is_of_allocation);
void profile_add_stack(struct profile *profile, const struct history *history, uint64_t weight);
void profile_add_apart(struct profile *profile, const char *name, uint64_t weight);
/* Works out the totals of the nodes, and puts everything in order, the heaviest first. */
void profile_finish(struct profile *profile);

/* sampling.c. Calls `run`, which may not raise, and finishes the profile. Gives false, having run
 * nothing and said why, if the system has no timer to give. */
bool take_profile(struct profile *profile, void (*run)(instance *, void *), void *context);

/* text.c and flame.c. These may raise. */
void write_profile_text(struct profile *profile, FILE *stream);
void write_profile_folded(struct profile *profile, FILE *stream);
void write_profile_svg(struct profile *profile, const char *title, FILE *stream);

/* "1.25 s", "3.1 MB" */
const char *weight_text(struct profile *profile, uint64_t weight);
double share_of(const struct profile *profile, uint64_t weight); /* in percent */
/* "file:line", or "" */
const char *line_text(struct profile *profile, struct span span);

#endif
