/* Encodes AArch64 instructions, in as many as an immediate, an offset or a distance needs. */
#include "backend/aarch64/encoding.h"

enum { NEAR_BITS = 19, FAR_BITS = 26, IMMEDIATE_BITS = 12, HALF_BITS = 16 };
enum { NEAR_REACH = (INSTRUCTION_SIZE << (NEAR_BITS - 1)) - INSTRUCTION_SIZE };
enum { LOAD_LITERAL = 0x58000000, SUBTRACTS = A64_ADD ^ A64_SUB, ARITHMETIC = 1 << 24 };

#define NO_OPERATION 0xd503201fU

/* The distance is from the end of the instruction, and the field from its start. */
static uint32_t with_distance(const uint8_t *end, int kind, int64_t distance) {
  uint32_t word, steps = (uint32_t)(distance / INSTRUCTION_SIZE + 1);
  uint32_t field = kind == FAR_REFERENCE ? (1U << FAR_BITS) - 1 : ((1U << NEAR_BITS) - 1) << 5;
  memcpy(&word, end - INSTRUCTION_SIZE, INSTRUCTION_SIZE);
  return (word & ~field) | (steps << __builtin_ctz(field) & field);
}

bool machine_resolve(uint8_t *end, int kind, int32_t distance) {
  memcpy(end - INSTRUCTION_SIZE, &(uint32_t){with_distance(end, kind, distance)}, INSTRUCTION_SIZE);
  return true;
}

uint32_t machine_redirect(const uint8_t *end, const uint8_t *target) {
  return with_distance(end, FAR_REFERENCE, target - end);
}

void machine_pad(struct assembler *a, size_t size) {
  for (; size; size -= INSTRUCTION_SIZE) put_bytes(a, NO_OPERATION, INSTRUCTION_SIZE);
}

void put_move(struct assembler *a, int to, int from) {
  if (to != from) put(a, A64_ORR, to, X_ZERO, from);
}

/* A logical immediate is one run of ones, rotated within an element of 2 to 64 bits that is then
 * repeated. Gives its three fields, or -1. */
static int32_t logical_immediate(uint64_t bits) {
  if (!bits || !~bits) return -1;
  int size = 64;
  while (size > 2 && bits == (bits >> size / 2 | bits << (64 - size / 2))) size /= 2;
  int start = __builtin_ctzll(bits & ~(bits << 1 | bits >> 63));
  uint64_t run = (bits >> start | bits << (-start & 63)) & UINT64_MAX >> (64 - size);
  if (run & (run + 1)) return -1;
  return (size == 64) << 12 | (-start & (size - 1)) << 6 | (-2 * size & 63) |
         (__builtin_popcountll(run) - 1);
}

static uint32_t logical_opcode(uint32_t opcode, int32_t fields) {
  return with_fourth(opcode ^ 0x18000000, fields);
}

static int count_halves(uint64_t bits) {
  int count = 0;
  for (; bits; bits >>= HALF_BITS) count += (uint16_t)bits != 0;
  return count;
}

static void put_by_halves(struct assembler *a, int to, uint64_t bits) {
  bool is_inverted = count_halves(~bits) < count_halves(bits);
  uint64_t differing = is_inverted ? ~bits : bits;
  uint32_t opcode = is_inverted ? A64_MOVN : A64_MOVZ;
  for (int i = 0; i < 64 / HALF_BITS; i++) {
    if (!(uint16_t)(differing >> HALF_BITS * i) && (differing || i)) continue;
    put(a, opcode | (uint32_t)i << 21, to,
        (uint16_t)((opcode == A64_MOVK ? bits : differing) >> HALF_BITS * i), 0);
    opcode = A64_MOVK;
  }
}

/* Gives false if the constants are out of reach, as they may be in a very long procedure. */
static bool put_literal(struct emitter *e, uint32_t opcode, int to, int64_t bits) {
  label constant = constant_label(e, bits, 0);
  if (!label_is_near(e->a, constant, NEAR_REACH)) return false;
  put(e->a, opcode, to, 0, 0);
  refer_to_label(e->a, constant, NEAR_REFERENCE);
  return true;
}

void put_constant(struct emitter *e, int to, int64_t bits) {
  int plain = count_halves((uint64_t)bits), inverted = count_halves(~(uint64_t)bits);
  int length = plain < inverted ? plain : inverted;
  int32_t fields = length > 1 ? logical_immediate((uint64_t)bits) : -1;
  if (fields >= 0)
    put(e->a, logical_opcode(A64_ORR, fields), to, X_ZERO, 0);
  else if (length <= 2 || !put_literal(e, LOAD_LITERAL, to, bits))
    put_by_halves(e->a, to, (uint64_t)bits);
}

void put_float_constant(struct emitter *e, int to, int64_t bits) {
  if (bits && put_literal(e, LOAD_LITERAL | ACCESS_FLOAT, to, bits)) return;
  if (bits) put_by_halves(e->a, X_SECOND, (uint64_t)bits);
  put(e->a, A64_FMOV_TO_FLOAT, to, bits ? X_SECOND : X_ZERO, 0);
}

/* Twelve bits, which may be the second twelve. A negative one changes the operation. */
static bool put_with_small(struct assembler *a, uint32_t opcode, int to, int from, int64_t n) {
  uint64_t size = n < 0 ? -(uint64_t)n : (uint64_t)n;
  bool is_shifted = size >> IMMEDIATE_BITS;
  if (is_shifted && (size >> 2 * IMMEDIATE_BITS || size % (1 << IMMEDIATE_BITS))) return false;
  opcode = (opcode ^ 0x1a000000 ^ (n < 0 ? SUBTRACTS : 0)) | (is_shifted ? 1U << 22 : 0);
  put(a, with_fourth(opcode, (int64_t)(is_shifted ? size >> IMMEDIATE_BITS : size)), to, from, 0);
  return true;
}

void put_with_immediate(struct emitter *e, uint32_t opcode, int to, int from, int64_t n) {
  int32_t fields = opcode & ARITHMETIC ? -1 : logical_immediate((uint64_t)n);
  if (fields >= 0) {
    put(e->a, logical_opcode(opcode, fields), to, from, 0);
  } else if (!(opcode & ARITHMETIC) || !put_with_small(e->a, opcode, to, from, n)) {
    put_constant(e, X_SECOND, n);
    put(e->a, opcode, to, from, X_SECOND);
  }
}

void put_short_access(struct assembler *a, uint32_t access, int reg, int base, int64_t offset,
                      enum indexing indexing) {
  uint32_t field = (uint32_t)offset % (2 * SHORT_OFFSET_LIMIT);
  put(a, with_fourth(access, field << 2 | indexing), reg, base, 0);
}

void put_indexed_access(struct assembler *a, uint32_t access, int reg, int base, int index) {
  put(a, access | 0x00206800, reg, base, index);
}

/* If `spare` is the base, the offset is added to it in pieces. */
void put_access(struct emitter *e, uint32_t access, int reg, int base, int64_t offset, int spare) {
  int64_t size = 1 << (access >> 30), page = 1 << IMMEDIATE_BITS;
  if (offset >= 0 && offset % size == 0 && offset / size < page) {
    put(e->a, with_fourth(access | 1 << 24, offset / size), reg, base, 0);
  } else if (offset >= -SHORT_OFFSET_LIMIT && offset < SHORT_OFFSET_LIMIT) {
    put_short_access(e->a, access, reg, base, offset, BASE_STAYS);
  } else if (spare == base || (offset > 0 && offset < page * page && offset % size == 0)) {
    int64_t part = offset > -page && offset < page ? offset : offset / page % page * page;
    if (!part) part = (offset < 0 ? 1 - page : page - 1) * page;
    put_with_small(e->a, A64_ADD, spare, base, part);
    put_access(e, access, reg, spare, offset - part, spare);
  } else {
    put_constant(e, spare, offset);
    put_indexed_access(e->a, access, reg, base, spare);
  }
}

void put_pair(struct assembler *a, bool loads, int low, int high, int base, int64_t offset) {
  uint32_t field = (uint32_t)(offset / WORD_SIZE) % (2 * PAIR_OFFSET_LIMIT / WORD_SIZE);
  put(a, with_fourth((loads ? 0xa9400000 : 0xa9000000) | field << 15, high), low, base, 0);
}

/* A far one is the opposite branch, over a plain jump. */
void put_branch(struct assembler *a, uint32_t opcode, int operand, label target) {
  bool is_near = label_is_near(a, target, NEAR_REACH);
  if (is_near) {
    put(a, opcode, operand, 0, 0);
  } else {
    put(a, (opcode | (uint32_t)operand) ^ (opcode == A64_B_IF ? 1 : A64_CBZ ^ A64_CBNZ), 0, 2, 0);
    put(a, A64_B, 0, 0, 0);
  }
  refer_to_label(a, target, is_near ? NEAR_REFERENCE : FAR_REFERENCE);
}
