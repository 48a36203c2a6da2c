/* Has the AArch64 back end write each of its forms into a file, and prints what each should be, for
 * the assembler.  Usage: encodings FILE */
#include "api/session.h"
#include "backend/aarch64/encoding.h"

#include <inttypes.h>

#define X(number) register_operand(number)
#define D(number) register_operand(FIRST_FLOAT_REGISTER + (number))
#define N(number) immediate(number)
#define SLOT(number) ((struct operand){.kind = OPERAND_SLOT, .index = (number)})
#define NONE NO_OPERAND
#define STEP(operation_, result_, ...)                                                             \
  ((struct instruction){.operation = OP_##operation_,                                              \
                        .size = WORD_SIZE,                                                         \
                        .result = (result_),                                                       \
                        .operands = (struct operand[]){__VA_ARGS__, NONE}})

static struct emitter e;
static label start; /* the second successor, and the target of every jump */

static void say(const char *text) {
  if (e.a->bytes) puts(text);
}

static void check(struct instruction step, const char *text) {
  machine_compute(&e, &step, 1);
  say(text);
}

static void check_access(struct instruction step, size_t size, int32_t offset, const char *text) {
  step.size = (uint8_t)size;
  step.offset = offset;
  check(step, text);
}

static void check_jump(struct test test, const char *text) {
  machine_jump(&e, test, start);
  say(text);
}

static void check_moves(void) {
  check(STEP(MOVE, X(15), X(14)), "mov x23, x14");
  check(STEP(MOVE, X(20), N(0)), "movz x28, 0");
  check(STEP(MOVE, X(1), N(-1)), "movn x1, 0");
  check(STEP(MOVE, X(1), N(0x123400005678)), "movz x1, 0x5678; movk x1, 0x1234, lsl 32");
  check(STEP(MOVE, X(1), N(-0x12345678)), "movn x1, 0x5677; movk x1, 0xedcb, lsl 16");
  check(STEP(MOVE, X(1), N(0x00ff00ff00ff00ff)), "orr x1, xzr, 0x00ff00ff00ff00ff");
  check(STEP(MOVE, X(1), N(0x123456789abc)), "ldr x1, constant");
  check(STEP(MOVE, D(8), N(0x123456789abc)), "ldr d16, constant");
  check(STEP(MOVE, D(21), N(0)), "fmov d29, xzr");
  check(STEP(MOVE, D(7), D(8)), "fmov d7, d16");
  check(STEP(BITS_TO_FLOAT, D(1), X(2)), "fmov d1, x2");
  check(STEP(FLOAT_TO_BITS, X(1), D(2)), "fmov x1, d2");
  check(STEP(MOVE, SLOT(0), SLOT(4094)), "ldr x17, [x21, 32760]; str x17, [x21, 8]");
  check(STEP(MOVE, SLOT(4096), D(1)), "add x16, x21, 8, lsl 12; str d1, [x16, 8]");
  check(STEP(MOVE, SLOT(1), N(0)), "str xzr, [x21, 16]");
  check(STEP(PUSH, NONE, memory_at(X(1), 0)), "ldr x17, [x1]; str x17, [x21, -8]!");
  machine_compute(&e, (struct instruction[]){STEP(MOVE, X(1), SLOT(3)), STEP(MOVE, X(2), SLOT(2))},
                  2);
  machine_compute(
      &e, (struct instruction[]){STEP(MOVE, SLOT(62), X(1)), STEP(MOVE, SLOT(63), X(2))}, 2);
  say("ldp x2, x1, [x21, 24]; stp x1, x2, [x21, 504]");
}

static void check_memory(void) {
  check_access(STEP(LOAD, X(1), X(2), NONE), 8, -256, "ldur x1, [x2, -256]");
  check_access(STEP(LOAD, X(1), X(2), NONE), 8, 257, "movz x16, 257; ldr x1, [x2, x16]");
  check_access(STEP(LOAD, X(1), X(2), X(3)), 1, 0, "ldrb w1, [x2, x3]");
  check_access(STEP(LOAD, X(1), X(2), X(3)), 2, 3, "add x16, x2, x3; ldurh w1, [x16, 3]");
  check_access(STEP(LOAD, X(1), X(2), N(4)), 4, 4, "ldr w1, [x2, 8]");
  check_access(STEP(LOAD, D(1), X(2), X(3)), 8, 4101,
               "add x16, x2, x3; add x16, x16, 1, lsl 12; ldur d1, [x16, 5]");
  check_access(STEP(LOAD, X(1), NONE, NONE), 8, slot_offset(3), "ldr x1, [x22, 24]");
  check_access(STEP(LOAD, X(1), NONE, NONE), 8, slot_offset(ROOT_SLOT_LIMIT - 1),
               "add x16, x22, 4095, lsl 12; ldr x1, [x16, 4088]");
  check_access(STEP(STORE, NONE, X(2), NONE, N(7)), 1, 4095, "movz x17, 7; strb w17, [x2, 4095]");
  check_access(STEP(STORE, NONE, X(2), X(3), X(4)), 2, 0, "strh w4, [x2, x3]");
  check_access(STEP(STORE, NONE, X(2), NONE, X(4)), 4, -1, "stur w4, [x2, -1]");
  struct instruction pair[] = {STEP(ALLOCATE, X(1), N(1)), STEP(STORE, NONE, X(1), NONE, X(2)),
                               STEP(STORE, NONE, X(1), NONE, N(0))};
  pair[0].offset = 16;
  pair[1].offset = -1;
  pair[2].offset = 7;
  machine_compute(&e, pair, COUNT_OF(pair));
  say("add x1, x20, 1; stp x2, xzr, [x20]; add x20, x20, 16");
}

static void check_arithmetic(void) {
  check(STEP(ADD, X(1), X(2), X(3)), "add x1, x2, x3");
  check(STEP(ADD, X(1), N(-4095), X(2)), "sub x1, x2, 4095");
  check(STEP(ADD, X(1), X(2), N(4097)), "movz x16, 4097; add x1, x2, x16");
  check(STEP(SUBTRACT, X(1), N(0), X(2)), "movz x17, 0; sub x1, x17, x2");
  check(STEP(SUBTRACT, X(1), X(2), N(-4096)), "add x1, x2, 1, lsl 12");
  check(STEP(AND, X(1), X(2), N(5)), "movz x16, 5; and x1, x2, x16");
  check(STEP(OR, X(1), X(2), X(3)), "orr x1, x2, x3");
  check(STEP(XOR, X(1), X(2), X(3)), "eor x1, x2, x3");
  check(STEP(XOR, X(1), X(2), N(-8)), "eor x1, x2, -8");
  check(STEP(TRY_ADD, X(1), X(2), N(8)), "adds x1, x2, 8; b.vs start");
  check(STEP(TRY_SUBTRACT, X(1), X(2), X(1)), "subs x17, x2, x1; b.vs start; mov x1, x17");
  check(STEP(MULTIPLY, X(1), X(2), X(3)), "mul x1, x2, x3");
  check(STEP(MULTIPLY_HIGH, X(1), X(2), X(3)), "smulh x1, x2, x3");
  check(STEP(TRY_MULTIPLY, X(1), X(2), X(3)),
        "smulh x15, x2, x3; mul x1, x2, x3; cmp x15, x1, asr 63; b.ne start");
  check(STEP(DIVIDE, X(1), X(2), X(3)), "sdiv x1, x2, x3");
  check(STEP(REMAINDER, X(1), X(2), X(3)), "sdiv x15, x2, x3; msub x1, x15, x3, x2");
  check(STEP(SHIFT_LEFT, X(1), X(2), X(3)), "lsl x1, x2, x3");
  check(STEP(SHIFT_LEFT, X(1), X(2), N(3)), "lsl x1, x2, 3");
  check(STEP(SHIFT_LEFT, X(1), X(2), N(0)), "lsl x1, x2, 0");
  check(STEP(SHIFT_RIGHT, X(1), X(2), X(3)), "asr x1, x2, x3");
  check(STEP(SHIFT_RIGHT, X(1), X(2), N(63)), "asr x1, x2, 63");
  check(STEP(ROTATE_LEFT, X(1), X(2), N(4)), "ror x1, x2, 60");
  check(STEP(SWAP_BYTES, X(1), X(2)), "rev x1, x2");
  check(STEP(ADD_HOP, X(9), X(9), N(65535)), "lsl x9, x9, 16; movk x9, 65535");
  check(STEP(REPLACE_HOP, X(9), X(9), N(1)), "movk x9, 1");
}

/* Every one that there is. */
static void check_logical_immediates(void) {
  for (int size = 2; size <= 64; size *= 2) {
    for (int ones = 1; ones < size; ones++) {
      uint64_t bits = 0;
      for (int at = 0; at < 64; at += size) bits |= (((uint64_t)1 << ones) - 1) << at;
      for (int turn = 0; turn < size; turn++, bits = bits << 1 | bits >> 63)
        check(STEP(AND, X(1), X(2), N((int64_t)bits)),
              arena_format(e.a->arena, "and x1, x2, 0x%" PRIx64, bits));
    }
  }
}

static void check_floats(void) {
  check(STEP(FLOAT_ADD, D(1), D(2), D(3)), "fadd d1, d2, d3");
  check(STEP(FLOAT_SUBTRACT, D(1), N(0), D(3)), "fmov d31, xzr; fsub d1, d31, d3");
  check(STEP(FLOAT_MULTIPLY, D(1), D(2), N(0)), "fmov d30, xzr; fmul d1, d2, d30");
  check(STEP(FLOAT_DIVIDE, D(1), D(2), D(3)), "fdiv d1, d2, d3");
  check(STEP(FLOAT_SQRT, D(1), D(2)), "fsqrt d1, d2");
  check(STEP(FLOAT_ABS, D(1), D(2)), "fabs d1, d2");
  check(STEP(FLOAT_NEGATE, D(1), D(2)), "fneg d1, d2");
  check(STEP(INTEGER_TO_FLOAT, D(1), X(2)), "scvtf d1, x2");
  check(STEP(FLOAT_TO_INTEGER, X(1), D(2)), "fcvtzs x1, d2; fcmp d2, d2; ccmn x1, 1, 1, vc; movz "
                                            "x16, 0x8000, lsl 48; csel x1, x16, x1, vs");
  check(STEP(SINGLE_TO_FLOAT, D(1), X(2)), "fmov d31, x2; fcvt d1, s31");
  check(STEP(FLOAT_TO_SINGLE, X(1), D(2)), "fcvt s31, d2; fmov w1, s31");
}

static void check_tests(void) {
  static const char *const codes[] = {"eq", "ne", "lt", "ge", "gt", "le", "lo", "hs"};
  for (enum comparison c = IF_EQUAL; c <= IF_NOT_BELOW; c++)
    check_jump(when(X(1), c, X(2)), arena_format(e.a->arena, "cmp x1, x2; b.%s start", codes[c]));
  check_jump(ALWAYS, "b start");
  check_jump(when(X(1), IF_EQUAL, N(0)), "cbz x1, start");
  check_jump(negation(when(X(1), IF_EQUAL, N(0))), "cbnz x1, start");
  check_jump(when(X(1), IF_LESS, N(-8)), "cmn x1, 8; b.lt start");
  check_jump(when(X(1), IF_BELOW, N(1 << 25)), "tst x1, -0x2000000; b.eq start");
  check_jump(lacks_tag(X(1), 7, 0), "tst x1, 7; b.ne start");
  check_jump(lacks_tag(X(1), 15, 3), "ands x17, x1, 15; cmp x17, 3; b.ne start");
  check_jump(when(D(1), IF_FLOAT_EQUAL, D(2)), "fcmp d1, d2; b.eq start");
  check_jump(negation(when(D(1), IF_FLOAT_LESS, D(2))), "fcmp d1, d2; b.pl start");
  check_jump(when(D(1), IF_FLOAT_AT_MOST, D(2)), "fcmp d1, d2; b.ls start");
}

static void check_calls(void) {
  machine_transfer(&e, BY_CALL, e.a->origin);
  machine_transfer_to_label(&e, BY_CALL, start);
  machine_transfer_through(&e, BY_JUMP, memory_at(X(8), -3));
  machine_return(&e, false);
  say("bl start; bl start; ldur x16, [x8, -3]; br x16; br x30");
  for (size_t slots = 30; slots <= 31; slots++) {
    machine_enter_frame(&e, slots);
    machine_leave_frame(&e, slots);
  }
  say("str x30, [x21], -248; ldr x30, [x21, 248]!");
  say("str x30, [x21]; sub x21, x21, 256; ldr x30, [x21, 256]; add x21, x21, 256");
  static const char stores[] = "str x21, [x19, top]; str x20, [x19]";
  static const char loads[] = "ldr x20, [x19]; ldr x21, [x19, top]";
  say(arena_format(e.a->arena, "top = %zu; slots = %d", offsetof(instance, stack_pointer),
                   slot_offset(0)));
  machine_come_from_c(&e);
  say("sub sp, sp, 96; stp x19, x20, [sp]; stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]");
  say("stp x25, x26, [sp, 48]; stp x27, x28, [sp, 64]; stp x29, x30, [sp, 80]; add x29, sp, 80");
  say("isb; mov x19, x0; movz x16, slots & 0xffff; movk x16, slots >> 16, lsl 16; add x22, x19, "
      "x16");
  say(loads);
  machine_call_c(&e);
  say(stores), say("mov x0, x19; blr x15; mov x15, x0"), say(loads);
  machine_return_to_c(&e);
  say(stores), say("ldp x19, x20, [sp]; ldp x21, x22, [sp, 16]; ldp x23, x24, [sp, 32]");
  say("ldp x25, x26, [sp, 48]; ldp x27, x28, [sp, 64]; ldp x29, x30, [sp, 80]; add sp, sp, 96; "
      "ret");
}

static void put_distance(void) {
  enum { BEYOND_REACH = 1 << 20 };
  machine_pad(e.a, BEYOND_REACH);
  say(".rept 0x40000; nop; .endr");
}

static void assemble(struct assembler *a, void *size) {
  struct block failure = {.index = 0}, block = {.successors = {NULL, &failure}};
  begin_emitting(&e, a);
  e.block = &block;
  bind_label(a, start = new_label(a));
  say("start:");
  check_tests();
  check_arithmetic();
  check(STEP(MOVE, X(1), N(0x123456789abc)),
        "movz x1, 0x9abc; movk x1, 0x5678, lsl 16; movk x1, 0x1234, lsl 32");
  put_distance();
  check_jump(when(X(1), IF_EQUAL, N(0)), "cbnz x1, . + 8; b start");
  check_jump(when(X(1), IF_LESS, X(2)), "cmp x1, x2; b.ge . + 8; b start");
  check_logical_immediates();
  check_moves();
  check_memory();
  check_floats();
  check_calls();
  put_constants(&e);
  say(".balign 16; constant: .quad 0x123456789abc");
  *(size_t *)size = a->size;
}

int main(int count, char **arguments) {
  struct options options = default_options();
  FILE *file = count == 2 ? fopen(arguments[1], "wb") : NULL;
  if (!file || !(e.rt = session_create(&options))) return 2;
  size_t size;
  const uint8_t *code = install_code(e.rt, NULL, "encodings", assemble, &size);
  return fwrite(code, 1, size, file) != size || fclose(file);
}
