/* The flow builder's state, shared by flow.c, which builds control flow, flow_procedure.c,
 * which builds what concerns procedures (entry, variables, closures and calls), and flow_backlog.c.
 */
#ifndef RINGTAIL_COMPILER_FLOW_H
#define RINGTAIL_COMPILER_FLOW_H

#include "compiler/term.h"

struct builder {
  instance *rt;
  struct graph *graph;
  struct block *block;
  const struct function *function;
  struct operand closure;
  /* The free variables that have been copied out of the closure on every path to here. */
  ARRAY(struct local *) loaded;
  bool is_joined, has_backlog;
  struct operand entry_size, final_cells; /* of the backlog */
};

/* The cells that wait for the value of a term, and their size in bytes, as a fixnum. */
struct backlog {
  struct operand cells, size;
};

struct destination {
  enum { TO_RETURN, TO_TEMPORARY, TO_BRANCH, TO_RECEIVER, TO_BACKLOG } kind;
  struct block *next, *otherwise;
  struct operand temporary; /* missing if the value is not wanted */
  const struct term *receive;
  const struct backlog *backlog;
};

/* flow.c */
struct instruction *add_instruction(struct builder *b, enum operation operation,
                                    struct operand result, size_t count,
                                    const struct operand *operands);
void start_block(struct builder *b, struct block *block);
struct operand add_load(struct builder *b, struct operand base, int32_t offset, type_set types);
struct operand add_primitive(struct builder *b, const struct place *place, const char *name,
                             size_t count, const struct operand *operands);
/* A branch. Building goes on where the condition holds; the result is where it does not. */
struct block *add_branch(struct builder *b, enum comparison comparison, struct operand x,
                         struct operand y);
struct operand build_value(struct builder *b, const struct term *term);
void build(struct builder *b, const struct term *term, struct destination to);

/* flow_procedure.c */
void set_operand(struct builder *b, struct local *local, struct operand operand);
/* What the variable's register holds: its value, or its box. */
struct operand local_operand(struct builder *b, struct local *local);
/* A frame that waits for a call must not hold the closure, which would keep its dead variables
 * alive. So all of them are copied out first, and liveness drops the copies that are not used. */
void unpack_closure(struct builder *b);
/* Forgets all but the first `count` of those that are loaded. */
void forget_loads(struct builder *b, size_t count);
struct operand static_closure(struct builder *b, struct function *function);
void build_closures(struct builder *b, const struct term *fix);
/* A call that is given a backlog passes it on. */
struct operand build_call(struct builder *b, const struct term *call, bool tail,
                          const struct backlog *backlog);
void build_apply(struct builder *b, const struct term *term);

/* flow_backlog.c */
void build_with_backlog(struct builder *b, const struct term *body, struct backlog backlog);
/* Builds a TERM_CONSTRUCT or a TERM_CALL. Gives false if it has no use for the backlog. */
bool build_onto_backlog(struct builder *b, const struct term *term, struct destination to);
/* Builds (%backlog-is-long?), and starts the block where it is true. Gives that where it is false.
 */
struct block *build_length_test(struct builder *b);
/* Whether a call that is not passed a backlog is to start one, when the stack is deep. */
bool starts_backlog(const struct place *place, const struct function *callee);

#endif
