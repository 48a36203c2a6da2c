/* The flow builder's state, shared by flow.c, which builds control flow, and flow_procedure.c,
 * which builds what concerns procedures: entry, variables, closures and calls. */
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
void build_body(struct builder *b, const struct term *body);

/* flow_procedure.c */
/* What the variable's register holds: its value, or its box. */
struct operand local_operand(struct builder *b, struct local *local);
/* A frame that waits for a call must not hold the closure, which would keep its dead variables
 * alive. So all of them are copied out first, and liveness drops the copies that are not used. */
void unpack_closure(struct builder *b);
/* Forgets all but the first `count` of those that are loaded. */
void forget_loads(struct builder *b, size_t count);
struct operand static_closure(struct builder *b, struct function *function);
void build_closures(struct builder *b, const struct term *fix);
struct operand build_call(struct builder *b, const struct term *call, bool tail);
void build_apply(struct builder *b, const struct term *term);

#endif
