/* The state of code generation, shared by emit.c, which deals with control, emit_data.c, which
 * deals with moves, memory and arithmetic, and emit_frames.c, which deals with continuations. */
#ifndef RINGTAIL_BACKEND_X86_64_EMITTER_H
#define RINGTAIL_BACKEND_X86_64_EMITTER_H

#include "backend/listing.h"
#include "backend/x86_64/native.h"

struct emitter;

/* The rare part of an instruction, which is written after all the blocks. */
struct detour {
  void (*write)(struct emitter *, const struct detour *);
  const struct instruction *instruction;
  const struct block *block;
  label start, resume;
  size_t resume_offset; /* as `resume` is, for a link */
};

/* It is a word, unless it has high bits too. */
struct code_constant {
  label at;
  int64_t bits;
  uint64_t high_bits;
};

struct emitter {
  instance *rt;
  struct assembler *a;
  const struct stubs *stubs;
  struct version *version;
  const struct graph *graph;
  const struct block *block; /* NULL among the detours */
  bool returns_elsewhere;    /* than to its caller, having changed the continuation */
  struct listing *listing;   /* NULL unless one is wanted */
  ARRAY(struct detour) detours;
  ARRAY(struct code_constant) constants;
  ARRAY(struct spot_range) spots;
};

static inline int register_of(struct operand operand) { return machine_register(operand.index); }

/* The first labels are those of the blocks. */
static inline label successor_label(const struct block *block, size_t successor) {
  return block->successors[successor]->index;
}

/* emit.c */
/* Jumps to a detour on a condition. It may come back to the label that this gives, which the
 * caller must then bind. */
label add_detour(struct emitter *e, enum condition_code condition,
                 const struct instruction *instruction,
                 void (*write)(struct emitter *, const struct detour *));
/* Says whose spot the code has from here on, with so many words pushed. NULL is for none. */
void note_spot(struct emitter *e, const struct instruction *instruction, size_t pushed);
/* Calls a stub, and notes the instruction's site for the return address. */
void call_stub(struct emitter *e, const void *stub, const struct instruction *instruction);

const void *emit_code(struct emitter *e);

/* listing.c: each notes that something starts here. Call them only if there is a listing. */
void list_instruction(struct emitter *e, const struct instruction *instruction, bool is_rare);
void list_end(struct emitter *e);

/* emit_frames.c */
/* Writes code that does the work of a leaf, with the result in rax, or else jumps to `other`. */
typedef void frame_mover(struct assembler *a, label other);
/* NULL if the call has none. */
frame_mover *find_frame_mover(const struct instruction *call);

/* emit_data.c */
machine_operand address_of(const struct instruction *access);
/* A register or, for an immediate, rax. */
int general_operand(struct emitter *e, struct operand operand);
/* A register, or a constant in memory. */
machine_operand float_operand(struct emitter *e, struct operand operand);
int float_in_register(struct emitter *e, struct operand operand);
/* Any instruction that is not control. One that can fail jumps to the second successor. */
void emit_data_instruction(struct emitter *e, const struct instruction *instruction);

#endif
