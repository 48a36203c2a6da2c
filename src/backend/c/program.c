/* Writes a whole program as C: the prelude, a function for each part, the tables, and `main`.
 *
 * A part is entered with the point to go to, and has three kinds of switch over points: one for
 * being entered, one for returns, and one for each set of registers that its calls of closures
 * pass. They are apart so that the C compiler can see which registers are dead. A point that
 * belongs to another part, or a step of the interpreter, goes back to the trampoline.
 *
 * Takes: a plan.  Gives: the text of a file. */
#include "backend/c/text.h"
#include "backend/c/writer.h"
#include "compiler/shapes.h"

#include <inttypes.h>

static const uint64_t argument_registers = (1 << ARGUMENT_REGISTERS) - 1;

static const struct planned_version *version_at(const struct writer *w, uint32_t index) {
  return w->plan->versions.items[index];
}

/* Whether a call that fills that many argument registers could have a count that suits. */
static bool may_accept(const struct procedure *procedure, unsigned count) {
  return accepts_count(procedure, count) || count == ARGUMENT_REGISTERS ||
         (procedure->shape && count == shape_total(procedure->shape));
}

/* The registers that a version may read before it sets them. */
static uint64_t parameter_registers(const struct planned_version *planned) {
  if (!planned->version->signature.is_entry) return planned->passed;
  const struct procedure *procedure = version_procedure(planned->version);
  uint64_t registers = 1 << CLOSURE_REGISTER | 1 << TRAIL_REGISTER | 1 << COUNT_REGISTER;
  registers |= (1U << shape_total(procedure->shape)) - 1;
  for (uint32_t i = 0; i < procedure->arity_count; i++) {
    struct arity arity = procedure->arities[i];
    bool fills_all = arity.has_rest || arity.required >= ARGUMENT_REGISTERS;
    registers |= fills_all ? argument_registers : (1U << arity.required) - 1;
  }
  return registers;
}

static uint64_t register_bit(struct operand operand) {
  return operand.kind == OPERAND_REGISTER ? (uint64_t)1 << operand.index : 0;
}

/* Every register that is read is a parameter or a result. */
static uint64_t used_registers(const struct planned_version *planned) {
  uint64_t registers = parameter_registers(planned);
  FOR_EACH (b, planned->graph->blocks) {
    const struct block *block = planned->graph->blocks.items[b];
    FOR_EACH (i, block->instructions)
      registers |= register_bit(block->instructions.items[i].result);
  }
  return registers;
}

static void write_locals(struct writer *w, const struct part *part) {
  uint64_t registers = 1 << RESULT_REGISTER | 1U << SCRATCH_REGISTER;
  FOR_EACH (i, part->versions) registers |= used_registers(version_at(w, part->versions.items[i]));
  put(w, "  word *sp = (word *)STACK_POINTER, hp = HEAP_TOP;\n  int64_t exact UNUSED;\n");
  for (; registers; registers &= registers - 1) {
    unsigned number = (unsigned)__builtin_ctzll(registers);
    put(w, "  %s %s UNUSED = 0;\n", number < FIRST_FLOAT_REGISTER ? "word" : "double",
        register_name(w, number));
  }
}

static void write_entry_switch(struct writer *w, const struct part *part) {
  put(w, "  switch (NUMBER(to)) {\n");
  FOR_EACH (i, part->versions) {
    uint32_t index = part->versions.items[i];
    put(w, "  case %" PRIu32 ": ", w->layout->placements[index].entry);
    write_restores(w, parameter_registers(version_at(w, index)));
    put(w, "goto v%" PRIu32 ";\n", index);
  }
  put(w, "  }\n  ");
  write_restores(w, 1 << RESULT_REGISTER);
  put(w, "goto resume;\n");
}

static void write_return_switch(struct writer *w, const struct part *part) {
  put(w, "\nresume:\n  switch (NUMBER(to)) {\n");
  FOR_EACH (i, part->versions) {
    uint32_t index = part->versions.items[i];
    size_t first = w->layout->placements[index].first_return;
    FOR_EACH (r, version_at(w, index)->returns)
      put(w, "  case %zu: goto p%zu;\n", first + r, first + r);
  }
  put(w, "  }\n  ");
  write_saves(w, 1 << RESULT_REGISTER);
  put(w, "goto leave;\n");
}

/* A register that is not passed is cleared, lest its old value seem to be needed. */
static void write_call_switch(struct writer *w, const struct part *part, size_t number) {
  uint64_t passed = w->closure_calls.items[number];
  unsigned count = (unsigned)__builtin_popcountll(passed & argument_registers);
  put(w, "call%zu:\n  switch (NUMBER(to)) {\n", number);
  FOR_EACH (i, part->versions) {
    uint32_t index = part->versions.items[i];
    struct version *version = version_at(w, index)->version;
    if (!version->signature.is_entry || !may_accept(version_procedure(version), count)) continue;
    put(w, "  case %" PRIu32 ": ", w->layout->placements[index].entry);
    for (uint64_t rest = parameter_registers(version_at(w, index)) & ~passed; rest;
         rest &= rest - 1)
      put(w, "r%d = 0; ", __builtin_ctzll(rest));
    put(w, "goto v%" PRIu32 ";\n", index);
  }
  put(w, "  }\n  ");
  write_saves(w, passed);
  put(w, "goto leave;\n");
}

static void write_heading(struct writer *w, struct version *version) {
  const struct procedure_info *info = version_procedure(version)->info;
  const char *name = is_symbol(info->name) ? symbol_name(info->name)
                     : info->toplevel      ? "a top-level form"
                                           : "a lambda";
  const char *file = info->span.source ? info->span.source->name : "Ringtail";
  put(w, "\n/* %s, of %s */\n", c_comment_text(w->arena, name, strlen(name)),
      c_comment_text(w->arena, file, strlen(file)));
}

static void write_part(struct writer *w, const struct part *part) {
  w->closure_calls.count = 0;
  put(w, "\nstatic word part%" PRIu32 "(const word rt, word to) {\n", w->part);
  write_locals(w, part);
  write_entry_switch(w, part);
  FOR_EACH (i, part->versions) {
    write_heading(w, version_at(w, part->versions.items[i])->version);
    write_version(w, part->versions.items[i]);
    arena_reset(w->arena);
  }
  write_return_switch(w, part);
  FOR_EACH (i, w->closure_calls) write_call_switch(w, part, i);
  put(w, "leave:\n  STACK_POINTER = (word)sp;\n  HEAP_TOP = hp;\n  return to;\n}\n");
}

static void write_part_table(struct writer *w) {
  put(w, "\nstatic word (*const parts[])(word, word) = {\n");
  FOR_EACH (i, w->layout->parts) put(w, "  part%zu,\n", i);
  put(w, "};\n");
}

/* Where the bytes are text, its lines are kept. */
static void write_bytes(struct writer *w, const char *name, const char *bytes, size_t length) {
  enum { LINE_LIMIT = 200 };
  put(w, "static const char %s[] =", name);
  for (size_t line; length; bytes += line, length -= line) {
    line = length < LINE_LIMIT ? length : LINE_LIMIT;
    const char *end = memchr(bytes, '\n', line);
    if (end && !memchr(bytes, 0, (size_t)(end - bytes))) line = (size_t)(end + 1 - bytes);
    put(w, "\n  %s", c_string_literal(w->arena, bytes, line));
    arena_reset(w->arena);
  }
  put(w, ";\n");
}

static void write_main(struct writer *w) {
  put(w,
      "\nstatic void *volatile running;\n"
      "\n"
      "static void interrupt(int number) { ringtail_interrupt_emitted(running, number); }\n"
      "\n"
      "int main(int count, char **arguments) {\n"
      "  static const struct emitted_program program = {\n"
      "    0x%016" PRIx64 ", bundle, sizeof bundle - 1, tables, parts, points, words,\n"
      "  };\n"
      "  return ringtail_run_emitted(&program, count, arguments, &running, interrupt);\n"
      "}\n",
      build_digest);
}

void write_emitted_program(FILE *out, const struct plan *plan, const char *bundle, size_t length) {
  struct layout layout = divide_into_parts(plan);
  struct writer w = {
      .out = out, .plan = plan, .layout = &layout, .arena = &plan->arena->rt->scratch};
  put(&w,
      "/* Made by `ringtail emit-c`, version %s. Compile it with gcc or clang, and link it with "
      "the\n"
      " * libringtail of the same build:  cc -O2 FILE.c -lringtail */\n"
      "#define POINT_COUNT %" PRIu32 "\n#define WORD_COUNT %zu\n\n",
      RINGTAIL_VERSION, layout.point_count, SERVICE_COUNT + plan->words.count);
  write_prelude(out);
  for (; w.part < layout.parts.count; w.part++) write_part(&w, &layout.parts.items[w.part]);
  write_part_table(&w);
  put(&w,
      "\n/* The options, the constants, and the sources and trees for backtraces and eval. */\n");
  write_bytes(&w, "bundle", bundle, length);
  put(&w, "\n/* The procedures, frames and places that the code refers to by number. */\n");
  struct bytes tables = write_tables(plan, &layout);
  write_bytes(&w, "tables", tables.items, tables.count);
  write_main(&w);
}
