/* What the run time knows of a procedure's code. */
#ifndef RINGTAIL_RUNTIME_PROCEDURE_H
#define RINGTAIL_RUNTIME_PROCEDURE_H

#include "runtime/attributes.h"
#include "runtime/source.h"

/* A procedure as the source has it, however many times the compiler copies it. */
struct procedure_info {
  value name; /* a symbol, or #f */
  struct span span;
  uint32_t curried_count; /* the arguments that it waits for, if it is curried */
  bool hidden;            /* built in or generated: reports show its caller instead */
  bool wrapper;  /* put around the user's code by a built-in macro; named after what holds it */
  bool toplevel; /* a top-level form, which has a place but is no frame of a backtrace */
  struct attributes attributes;
  struct span holder; /* of a wrapper, the span of the procedure that holds it */
};

struct arity {
  uint32_t required;
  bool has_rest;
};

/* Shared by all closures of one lambda. */
struct procedure {
  const struct procedure_info *info;
  struct unit *unit;
  uint32_t free_count;
  uint32_t code_slot; /* the root slot that holds the `code` for new closures */
  const struct arity *arities;
  uint32_t arity_count;
  int32_t shape; /* of the chain of calls that it takes as one, or zero: see compiler/shapes.h */
};

static inline bool accepts_count(const struct procedure *procedure, uint32_t count) {
  for (uint32_t i = 0; i < procedure->arity_count; i++) {
    struct arity arity = procedure->arities[i];
    if (count == arity.required || (arity.has_rest && count > arity.required)) return true;
  }
  return false;
}

/* "2 arguments", "1 or 2 arguments", "at least 1 argument", in the scratch arena. */
const char *describe_counts(instance *rt, const struct procedure *procedure, const char *noun);

static inline struct procedure *code_procedure(const void *code) {
  return ((struct procedure *const *)code)[-1];
}

static inline struct procedure *closure_procedure(value closure) {
  return code_procedure(as_closure(closure)->code);
}

#endif
