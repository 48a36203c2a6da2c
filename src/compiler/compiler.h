/* The compiler as the engines and the top level see it.
 *
 * Nothing is compiled until it is called. A top-level lambda is simplified, with all that is inside
 * it, when the first of its versions is needed. Each version of each function then goes separately
 * through the passes that compile_version lists. */
#ifndef RINGTAIL_COMPILER_COMPILER_H
#define RINGTAIL_COMPILER_COMPILER_H

#include "runtime/map.h"
#include "runtime/procedure.h"
#include "syntax/tree.h"

/* X(constant, name). --disable=NAME switches one off, and -O0 all. */
#define OPTIMISATIONS(X)                                                                           \
  X(INLINE, "inline")                                                                              \
  X(UNROLL, "unroll")                                                                              \
  X(ESCAPES, "escapes")                                                                            \
  X(FOLD, "fold")                                                                                  \
  X(LIFT, "lift")                                                                                  \
  X(PRIMITIVES, "primitives")                                                                      \
  X(TYPES, "types")                                                                                \
  X(BLOCK_VERSIONS, "block-versions")                                                              \
  X(FUNCTION_VERSIONS, "function-versions")                                                        \
  X(SHALLOW_CALLS, "shallow-calls")                                                                \
  X(SEARCH, "search")                                                                              \
  X(REUSE, "reuse")                                                                                \
  X(PAIRS_FIRST, "pairs-first")                                                                    \
  X(DISPATCH, "dispatch")                                                                          \
  X(TURNS, "turns")                                                                                \
  X(TAILORING, "tailoring")                                                                        \
  X(CHAINS, "chains")                                                                              \
  X(COMPLEX, "complex")

/* X(constant, name). --dump=NAME prints the IR after that stage. */
#define STAGES(X) X(TERMS, "terms") X(FLOW, "flow") X(LOW, "low") X(REGISTERS, "registers")

enum optimisation {
#define X(constant, name) OPTIMISE_##constant,
  OPTIMISATIONS(X)
#undef X
};

enum stage {
#define X(constant, name) STAGE_##constant,
  STAGES(X)
#undef X
};

static inline bool optimises(const instance *rt, enum optimisation optimisation) {
  return !(rt->options.disabled >> optimisation & 1);
}

/* The calling convention, in the register numbers that every engine uses. Argument i goes in
 * general register i, or float register i if the version takes it unboxed, or past those in
 * rt->arguments[i]. A call destroys every register. */
enum {
  ARGUMENT_REGISTERS = 8,
  RESULT_REGISTER = 0,
  CLOSURE_REGISTER = 8,
  TRAIL_REGISTER = 9,
  COUNT_REGISTER = 10,                   /* as a fixnum */
  FIRST_LEAF_REGISTER = 1,               /* and those after it, for the arguments of a C leaf */
  SCRATCH_REGISTER = REGISTER_LIMIT - 1, /* between two moves, or within a sequence */
  FIRST_FLOAT_REGISTER = REGISTER_LIMIT,
};

/* An engine's registers. */
struct target {
  unsigned general_count, float_count;
  unsigned trail_register;      /* unless the trail is a value, as under full history */
  uint64_t preserved_by_leaves; /* a bit for each register that a call of C leaves alone */
  bool has_link_register;       /* for a return address, which entering a frame then saves */
};

static inline unsigned trail_register(const instance *rt, const struct target *target) {
  return rt->options.history == HISTORY_FULL ? TRAIL_REGISTER : target->trail_register;
}

enum argument_class { ARGUMENT_ANY, ARGUMENT_FIXNUM, ARGUMENT_FLOAT };

enum trail_state {
  TRAIL_ANY,
  TRAIL_EMPTY,    /* known to be zero, and not passed */
  TRAIL_IN_CYCLE, /* its last code is a hop of the cycle that this function is part of */
};

/* What a caller promises. backend/c/tables.c lists the fields too. */
struct signature {
  uint32_t clause;
  uint8_t trail_state;
  bool is_entry;    /* called through a closure, with a count and any arguments */
  bool is_joined;   /* it takes the arguments of a whole chain of calls: see curry.c */
  bool has_backlog; /* after all its other arguments: see flow_backlog.c */
  uint8_t arguments[ARGUMENT_REGISTERS];
};

struct version {
  struct function *function;
  struct version *next;
  struct signature signature;
  const void *code; /* the engine's; NULL until it is compiled */
};

struct compiler {
  struct arena arena; /* of the version that is being compiled */
  struct unit *unit;  /* owns the procedures that stand for primitives */
  struct map wrappers, rules;
  uint64_t loop_count;
  uint32_t cons_cycle_count;
  bool has_chains;             /* some lambda of the user's has a shape: see routine.h */
  uint32_t built_in_attempts;  /* to compile a built-in procedure, since one last succeeded */
  struct unit_facts *arriving; /* of the units that have been studied since a program last ended */
};

void compiler_create(instance *rt);
void compiler_destroy(instance *rt);

/* A procedure of no arguments that runs a top-level form. Call these three for all of a program's
 * forms before any runs. */
value compile_form(instance *rt, struct node *form, struct unit *unit);
/* The one closure of a lambda that is not inside any other expression. */
value compile_lambda(instance *rt, struct node *lambda, struct unit *unit);
value compile_constant(instance *rt, const struct node *constant, struct unit *unit);
/* Says that all the forms of a program and its libraries have been given to those. */
void compiler_end_program(instance *rt);
/* Queues the built-in definitions that compiling may call for, though no source mentions them. */
void compiler_queue_helpers(instance *rt);

struct version *entry_version(struct procedure *procedure);
struct procedure *version_procedure(const struct version *version);

/* Gives low IR with registers allocated and blocks in order, valid until the next call. */
struct graph *compile_version(instance *rt, struct version *version, const struct target *target);

#endif
