/* From the compiler's operands to those of x86-64. data.c defines these. */
#ifndef RINGTAIL_BACKEND_X86_64_OPERANDS_H
#define RINGTAIL_BACKEND_X86_64_OPERANDS_H

#include "backend/x86_64/encoding.h"

static inline int register_of(struct operand operand) {
  static const uint8_t general[REGISTER_LIMIT] = {RDI,
                                                  RSI,
                                                  RDX,
                                                  RCX,
                                                  R8,
                                                  R9,
                                                  RBX,
                                                  RBP,
                                                  R10,
                                                  R11,
                                                  R12,
                                                  R13,
                                                  [INSTANCE_REGISTER] = R14,
                                                  [HEAP_REGISTER] = R15,
                                                  [STACK_REGISTER] = RSP,
                                                  [SCRATCH_REGISTER] = RAX};
  return operand.index >= FIRST_FLOAT_REGISTER ? (int)operand.index - FIRST_FLOAT_REGISTER
                                               : general[operand.index];
}

/* Whether it is an immediate that no instruction but a move can hold. */
static inline bool is_wide(struct operand operand) {
  return is_immediate(operand) && !fits_32_bits(operand.bits);
}

/* A register, or memory. An immediate is put among the constants. */
machine_operand place_of(struct emitter *e, struct operand operand);
void load_general(struct emitter *e, int to, struct operand from);
/* Each gives a register: for an immediate, a scratch one. */
int general_operand(struct emitter *e, struct operand operand);
int float_in_register(struct emitter *e, struct operand operand);
void apply_arithmetic(struct emitter *e, enum arithmetic operation, int to, struct operand operand);

#endif
