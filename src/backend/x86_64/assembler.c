/* Encodes x86-64 instructions. */
#include "backend/x86_64/assembler.h"

enum { SHORT_JUMP_REACH = 126 };

void begin_second_pass(struct assembler *a, uint8_t *bytes, const uint8_t *origin) {
  a->bytes = bytes;
  a->origin = origin;
  a->size = a->jump_count = a->label_count = 0;
  a->first_labels.items = arena_copy(a->arena, a->labels.items, a->labels.count * sizeof(uint32_t));
}

void finish_second_pass(struct assembler *a) {
  FOR_EACH (i, a->fixups) {
    struct fixup fixup = a->fixups.items[i];
    uint32_t displacement = a->labels.items[fixup.target] - fixup.end;
    memcpy(a->bytes + fixup.end - fixup.size, &displacement, fixup.size);
  }
}

label new_label(struct assembler *a) {
  if (!a->bytes) PUSH(a->arena, a->labels, 0);
  return a->label_count++;
}

void bind_label(struct assembler *a, label target) { a->labels.items[target] = (uint32_t)a->size; }

void put_bytes(struct assembler *a, uint64_t bits, size_t count) {
  for (size_t i = 0; a->bytes && i < count; i++) a->bytes[a->size + i] = (uint8_t)(bits >> 8 * i);
  a->size += count;
}

void align_code(struct assembler *a, size_t alignment) {
  static const uint64_t no_operations[] = {
      0, 0x90, 0x9066, 0x001f0f, 0x00401f0f, 0x0000441f0f, 0x441f0f66, 0x00801f0f, 0x00841f0f};
  size_t padding = a->bytes ? -(uintptr_t)(a->origin + a->size) % alignment : alignment - 1;
  for (size_t step; padding; padding -= step) {
    step = padding < COUNT_OF(no_operations) ? padding : COUNT_OF(no_operations) - 1;
    put_bytes(a, no_operations[step], step);
  }
}

static void put_reference(struct assembler *a, label target, size_t size) {
  put_bytes(a, 0, size);
  if (a->bytes)
    PUSH(a->arena, a->fixups, (struct fixup){(uint32_t)a->size, (uint32_t)size, target});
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
  put_bytes(a, opcode, 1);
  unsigned field = (unsigned)reg & 7;
  if (rm.kind == IN_REGISTER) {
    put_bytes(a, 0xc0 | field << 3 | ((unsigned)rm.base & 7), 1);
  } else if (rm.kind == AT_LABEL) {
    put_bytes(a, field << 3 | RBP, 1);
    put_reference(a, (label)rm.displacement, 4);
  } else {
    put_address(a, field, rm);
  }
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

void put_stack_operation(struct assembler *a, int opcode, int reg) {
  if (reg >= R8) put_bytes(a, 0x41, 1);
  put_bytes(a, (uint64_t)(opcode | (reg & 7)), 1);
}

/* No distance is greater in the second pass than it was in the first. */
void put_jump(struct assembler *a, enum condition_code condition, label target) {
  bool is_short = false;
  if (a->bytes) {
    int64_t distance = (int64_t)a->first_labels.items[target] - a->jumps.items[a->jump_count++];
    is_short = distance >= -SHORT_JUMP_REACH && distance <= SHORT_JUMP_REACH;
  } else {
    PUSH(a->arena, a->jumps, (uint32_t)a->size);
  }
  if (condition == CC_ALWAYS)
    put_bytes(a, is_short ? 0xeb : X86_JUMP, 1);
  else if (is_short)
    put_bytes(a, 0x70 | condition, 1);
  else
    put_bytes(a, 0x800f | (unsigned)condition << 8, 2);
  put_reference(a, target, is_short ? 1 : 4);
}

void put_transfer(struct assembler *a, int opcode, const void *address) {
  put_bytes(a, (uint64_t)opcode, 1);
  put_bytes(a, (uintptr_t)address - ((uintptr_t)a->origin + a->size + 4), 4);
}

void put_transfer_to_label(struct assembler *a, int opcode, label target) {
  put_bytes(a, (uint64_t)opcode, 1);
  put_reference(a, target, 4);
}
