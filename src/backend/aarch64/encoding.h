/* The part of AArch64 that the back end uses.
 *
 * x19 is the instance, x20 the top of the heap, x21 that of the Scheme stack, and x22 the root
 * slots, which are too far from x19 for one instruction. x15 is SCRATCH. x16, x17, d30 and d31 hold
 * something only within one instruction of the low IR. sp stays C's, and x18 is never touched. */
#ifndef RINGTAIL_BACKEND_AARCH64_ENCODING_H
#define RINGTAIL_BACKEND_AARCH64_ENCODING_H

#include "backend/native/machine.h"

enum {
  X_SCRATCH = 15,
  X_SECOND, /* for a second operand, or an address */
  X_FIRST,  /* for a first operand, or what is stored */
  X_INSTANCE = 19,
  X_HEAP,
  X_STACK,
  X_SLOTS,
  X_FRAME = 29,
  X_LINK,
  X_ZERO,
  X_SP = X_ZERO, /* as the base of an address, or in adding an immediate */
  D_SECOND = 30,
  D_FIRST,
  INSTRUCTION_SIZE = 4,
};

/* Each is next to its opposite. */
enum condition_code {
  CC_EQUAL,
  CC_NOT_EQUAL,
  CC_NOT_BELOW,
  CC_BELOW,
  CC_NEGATIVE,
  CC_OVERFLOW = 6,
  CC_NO_OVERFLOW,
  CC_NOT_ABOVE = 9,
  CC_NOT_LESS,
  CC_LESS,
  CC_GREATER,
  CC_NOT_GREATER,
};

/* Opcodes, with every field zero. All work on 64 bits, or on doubles. */
#define A64_ADD 0x8b000000U
#define A64_SUB 0xcb000000U
#define A64_AND 0x8a000000U
#define A64_ORR 0xaa000000U
#define A64_EOR 0xca000000U
#define A64_ANDS 0xea000000U
#define A64_SETS_FLAGS 0x20000000U /* with A64_ADD or A64_SUB */
#define A64_THIRD_SIGN 0x0080fc00U /* the same: of the third register, only its sign is spread */
#define A64_MADD 0x9b000000U
#define A64_MSUB 0x9b008000U
#define A64_SMULH 0x9b407c00U
#define A64_SDIV 0x9ac00c00U
#define A64_LSLV 0x9ac02000U
#define A64_ASRV 0x9ac02800U
#define A64_UBFM 0xd3400000U
#define A64_SBFM 0x93400000U
#define A64_EXTR 0x93c00000U
#define A64_REV 0xdac00c00U
#define A64_MOVN 0x92800000U
#define A64_MOVZ 0xd2800000U
#define A64_MOVK 0xf2800000U
#define A64_CSEL 0x9a800000U
#define A64_CCMN 0xba400800U /* with an immediate */
#define A64_FMOV 0x1e604000U
#define A64_FABS 0x1e60c000U
#define A64_FNEG 0x1e614000U
#define A64_FSQRT 0x1e61c000U
#define A64_FADD 0x1e602800U
#define A64_FSUB 0x1e603800U
#define A64_FMUL 0x1e600800U
#define A64_FDIV 0x1e601800U
#define A64_FCMP 0x1e602000U
#define A64_SCVTF 0x9e620000U
#define A64_FCVTZS 0x9e780000U
#define A64_FCVT_WIDEN 0x1e22c000U
#define A64_FCVT_NARROW 0x1e624000U
#define A64_FMOV_TO_FLOAT 0x9e670000U
#define A64_FMOV_TO_GENERAL 0x9e660000U
#define A64_FMOV_SINGLE_TO_GENERAL 0x1e260000U
#define A64_B 0x14000000U
#define A64_BL 0x94000000U
#define A64_B_IF 0x54000000U
#define A64_CBZ 0xb4000000U
#define A64_CBNZ 0xb5000000U
#define A64_BR 0xd61f0000U
#define A64_BLR 0xd63f0000U
#define A64_RET 0xd65f0000U
#define A64_ISB 0xd5033fdfU

/* A load or a store: one of the first two, the logarithm of its size, and perhaps the last. */
enum { ACCESS_STORE = 0x38000000, ACCESS_LOAD = 0x38400000, ACCESS_FLOAT = 1 << 26 };
#define ACCESS_SIZE(size) ((uint32_t)__builtin_ctz(size) << 30)
#define STORE_WORD (ACCESS_STORE | ACCESS_SIZE(WORD_SIZE))
#define LOAD_WORD (ACCESS_LOAD | ACCESS_SIZE(WORD_SIZE))

enum indexing { BASE_STAYS, BASE_MOVES_AFTER, BASE_MOVES_BEFORE = 3 };
enum { SHORT_OFFSET_LIMIT = 256, PAIR_OFFSET_LIMIT = 512 };

/* The kinds of fixup. */
enum { NEAR_REFERENCE, FAR_REFERENCE };

static inline void put(struct assembler *a, uint32_t opcode, int first, int second, int third) {
  put_bytes(a, opcode | (uint32_t)first | (uint32_t)second << 5 | (uint32_t)third << 16,
            INSTRUCTION_SIZE);
}

/* Puts a number in the field that starts at bit 10, which in a multiplication is a register. */
static inline uint32_t with_fourth(uint32_t opcode, int64_t number) {
  return opcode | (uint32_t)number << 10;
}

void put_move(struct assembler *a, int to, int from);
void put_constant(struct emitter *e, int to, int64_t bits);
void put_float_constant(struct emitter *e, int to, int64_t bits);
/* Any of the opcodes from A64_ADD to A64_ANDS. It may use X_SECOND. */
void put_with_immediate(struct emitter *e, uint32_t opcode, int to, int from, int64_t n);

/* `offset` is less than SHORT_OFFSET_LIMIT either way. */
void put_short_access(struct assembler *a, uint32_t access, int reg, int base, int64_t offset,
                      enum indexing indexing);
/* At any offset, for which it may use `spare`. */
void put_access(struct emitter *e, uint32_t access, int reg, int base, int64_t offset, int spare);
void put_indexed_access(struct assembler *a, uint32_t access, int reg, int base, int index);
/* Two general registers, at an offset that is a number of words. */
void put_pair(struct assembler *a, bool loads, int low, int high, int base, int64_t offset);

/* A64_B_IF with a condition, or A64_CBZ or A64_CBNZ with a register. It reaches any label. */
void put_branch(struct assembler *a, uint32_t opcode, int operand, label target);

/* From the compiler's operands to the machine's: data.c defines these. */

static inline int register_of(struct operand operand) { return machine_register(operand.index); }
/* Each gives the operand's own register, or else `spare` with its value. */
int general_operand(struct emitter *e, struct operand operand, int spare);
int float_operand(struct emitter *e, struct operand operand, int spare);
/* As put_with_immediate, but with any second operand. */
void put_arithmetic(struct emitter *e, uint32_t opcode, int to, int first, struct operand second);

#endif
