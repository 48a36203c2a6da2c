/* Encodes x86-64 instructions. */
#include "backend/x86_64/encoding.h"

enum { SHORT_JUMP_REACH = 126, LINE_SIZE = 32, LONGEST_PAIR = 16, LONGEST_NO_OPERATION = 8 };

bool machine_resolve(uint8_t *end, int kind, int32_t distance) {
  if (kind == SHORT_REFERENCE)
    end[-1] = (uint8_t)distance;
  else
    memcpy(end - sizeof distance, &(int32_t){distance - (kind == REFERENCE_BEFORE_BYTE)},
           sizeof distance);
  return kind != SHORT_REFERENCE || distance == (int8_t)distance;
}

void machine_pad(struct assembler *a, size_t size) {
  static const uint64_t no_operations[LONGEST_NO_OPERATION + 1] = {
      0, 0x90, 0x9066, 0x001f0f, 0x00401f0f, 0x0000441f0f, 0x441f0f66, 0x00801f0f, 0x00841f0f};
  for (size_t step; size; size -= step) {
    step = size < LONGEST_NO_OPERATION ? size : LONGEST_NO_OPERATION;
    put_bytes(a, no_operations[step], step);
  }
}

/* Skylake and its relatives do not cache the decoded form of a 32-byte line if a branch, with the
 * comparison that it fuses with, reaches the line's end. Such a branch goes in the next line. */
void make_room_for_branch(struct emitter *e, size_t start, size_t size) {
  struct assembler *a = e->a;
  if (!e->is_hot || !(__builtin_cpu_is("skylake") || __builtin_cpu_is("skylake-avx512") ||
                      __builtin_cpu_is("cascadelake")))
    return;
  if (!a->bytes) a->slack += LONGEST_PAIR;
  size_t fused = a->size - start, room = LINE_SIZE - ((uintptr_t)a->origin + start) % LINE_SIZE;
  if (!a->bytes || fused + size < room || room > LONGEST_PAIR) return;
  memmove(a->bytes + start + room, a->bytes + start, fused);
  if (a->fixups.count && LAST(a->fixups).end > start) LAST(a->fixups).end += (uint32_t)room;
  a->size = start;
  machine_pad(a, room);
  a->size += fused;
}

static void put_address(struct assembler *a, unsigned reg, machine_operand rm) {
  unsigned base = (unsigned)rm.base & 7;
  bool is_short = rm.displacement == (int8_t)rm.displacement;
  unsigned mode = !rm.displacement && base != RBP ? 0 : is_short ? 1 : 2;
  if (rm.index != NO_REGISTER || base == RSP) {
    unsigned index = rm.index == NO_REGISTER ? RSP : (unsigned)rm.index & 7;
    put_bytes(a, (mode << 6 | reg << 3 | RSP) | (index << 3 | base) << 8, 2);
  } else {
    put_bytes(a, mode << 6 | reg << 3 | base, 1);
  }
  put_bytes(a, (uint32_t)rm.displacement, mode == 2 ? 4 : mode);
}

void put_instruction(struct assembler *a, unsigned opcode, int reg, machine_operand rm) {
  if (opcode >> 16 & 0xff) put_bytes(a, opcode >> 16, 1);
  unsigned rex = (opcode & WIDE ? 8 : 0) | (reg >= R8 ? 4 : 0) | (rm.index >= R8 ? 2 : 0) |
                 (rm.base >= R8 ? 1 : 0);
  bool names_low_byte = opcode & BYTE_REGISTERS && (rm.kind == IN_REGISTER ? rm.base : reg) >= RSP;
  if (rex || names_low_byte) put_bytes(a, 0x40 | rex, 1);
  if (opcode >> 8 & 0xff) put_bytes(a, opcode >> 8, 1);
  if (opcode & ESCAPE_3A) put_bytes(a, 0x3a, 1);
  put_bytes(a, opcode, 1);
  unsigned field = (unsigned)reg & 7;
  if (rm.kind == IN_REGISTER) {
    put_bytes(a, 0xc0 | field << 3 | ((unsigned)rm.base & 7), 1);
  } else if (rm.kind == AT_LABEL) {
    put_bytes(a, field << 3 | RBP, 1);
    put_bytes(a, 0, 4);
    refer_to_label(a, (label)rm.displacement, LONG_REFERENCE);
  } else {
    put_address(a, field, rm);
  }
}

void put_instruction_and_byte(struct assembler *a, unsigned opcode, int reg, machine_operand rm,
                              int byte) {
  put_instruction(a, opcode, reg, rm);
  if (a->bytes && rm.kind == AT_LABEL) LAST(a->fixups).kind = REFERENCE_BEFORE_BYTE;
  put_bytes(a, (uint64_t)byte, 1);
}

void put_move(struct assembler *a, int to, int from) {
  if (to != from) put_instruction(a, X86_LOAD, to, in_register(from));
}

void put_constant(struct assembler *a, int to, int64_t bits) {
  if (!bits) {
    put_instruction(a, X86_XOR_32, to, in_register(to));
  } else if (bits < 0 && fits_32_bits(bits)) {
    put_instruction(a, X86_STORE_IMMEDIATE, 0, in_register(to));
    put_bytes(a, (uint64_t)bits, 4);
  } else {
    bool wide = (uint64_t)bits > UINT32_MAX;
    if (wide || to >= R8) put_bytes(a, 0x40 | (wide ? 8 : 0) | (to >= R8), 1);
    put_bytes(a, 0xb8 | (to & 7), 1);
    put_bytes(a, (uint64_t)bits, wide ? 8 : 4);
  }
}

void put_arithmetic(struct assembler *a, enum arithmetic operation, int to, machine_operand from) {
  put_instruction(a, WIDE | (unsigned)operation << 3 | 3, to, from);
}

void put_arithmetic_immediate(struct assembler *a, enum arithmetic operation, machine_operand to,
                              int64_t n) {
  bool is_short = n == (int8_t)n;
  put_instruction(a, WIDE | (is_short ? 0x83 : 0x81), (int)operation, to);
  put_bytes(a, (uint64_t)n, is_short ? 1 : 4);
}

void put_shift(struct assembler *a, int kind, int reg, int64_t amount) {
  put_instruction(a, X86_SHIFT, kind, in_register(reg));
  put_bytes(a, (uint64_t)amount, 1);
}

void put_byte_swap(struct assembler *a, int reg) {
  put_bytes(a, reg >= R8 ? 0x0f49 : 0x0f48, 2);
  put_bytes(a, (uint64_t)(0xc8 | (reg & 7)), 1);
}

void put_stack_operation(struct assembler *a, int opcode, int reg) {
  if (reg >= R8) put_bytes(a, 0x41, 1);
  put_bytes(a, (uint64_t)(opcode | (reg & 7)), 1);
}

void put_jump(struct emitter *e, enum condition_code condition, label target, size_t start) {
  struct assembler *a = e->a;
  bool is_short = label_is_near(a, target, SHORT_JUMP_REACH);
  make_room_for_branch(e, start, is_short ? 2 : condition == CC_ALWAYS ? 5 : 6);
  if (condition == CC_ALWAYS)
    put_bytes(a, is_short ? 0xeb : X86_JUMP, 1);
  else if (is_short)
    put_bytes(a, 0x70 | condition, 1);
  else
    put_bytes(a, 0x800f | (unsigned)condition << 8, 2);
  put_bytes(a, 0, is_short ? 1 : 4);
  refer_to_label(a, target, is_short ? SHORT_REFERENCE : LONG_REFERENCE);
}
