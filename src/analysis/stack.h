/* How much stack a procedure needs, from the frames of the code that the engine would run.
 *
 * A figure is what `--stats` could show when a top-level form calls the procedure. It holds up to
 * the point where an error is raised: what a handler needs is not counted. */
#ifndef RINGTAIL_ANALYSIS_STACK_H
#define RINGTAIL_ANALYSIS_STACK_H

#include "compiler/compiler.h"

/* In the order in which one outweighs another. */
enum stack_kind { STACK_BOUNDED, STACK_UNKNOWN, STACK_RECURSIVE };

struct stack_step {
  const char *name;
  uint64_t bytes; /* of its frame and a return address */
};

enum { SHOWN_STEP_LIMIT = 24 };

struct stack_use {
  enum stack_kind kind;
  uint64_t bytes; /* if it is bounded */
  /* The first of the frames at the deepest point, or of the user's procedures around the cycle. */
  struct stack_step steps[SHOWN_STEP_LIMIT];
  size_t shown_count, step_count;
  struct span call; /* the user's call that grows the stack or hides it, if there is one */
};

struct versions {
  struct version **items;
  size_t count, capacity;
};

struct stack_study;

/* Compiles all that can be reached from top-level forms and procedures. Nothing runs. */
struct stack_study *study_stack(struct arena *arena, struct procedure *const *roots, size_t count);

struct stack_use stack_use_of(struct stack_study *study, const struct node *lambda);
/* "bounded, 64 bytes: top level 40 + main 24", and the like. */
/* A place in `home`, which may be NULL, is given by its line alone. */
const char *describe_stack_use(struct arena *arena, const struct stack_use *use,
                               const struct source *home);
const char *stack_kind_name(enum stack_kind kind);

/* Whether some code has a call or a jump to a procedure for the call at that place. */
bool is_compiled_call(const struct stack_study *study, struct span span);
/* The versions that were compiled of a lambda and of those inside it. */
struct versions versions_within(const struct stack_study *study, const struct node *lambda);

#endif
