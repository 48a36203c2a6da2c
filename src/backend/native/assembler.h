/* What is the same in assembling for any machine: bytes, labels and two passes.
 *
 * The first pass writes nothing, and takes every jump and every alignment at its longest. The
 * second knows the address of the code and which jumps can be short. Both make the same labels. */
#ifndef RINGTAIL_BACKEND_NATIVE_ASSEMBLER_H
#define RINGTAIL_BACKEND_NATIVE_ASSEMBLER_H

#include "backend/sequences.h"

/* A reference to a label, in an instruction that ends at `end`. */
struct fixup {
  uint32_t end;
  label target;
  uint8_t kind; /* the machine's */
};

struct assembler {
  struct arena *arena;
  uint8_t *bytes;        /* where to write; NULL in the first pass */
  const uint8_t *origin; /* where the code will run */
  size_t size;
  size_t slack;   /* the most that a machine may add to the second pass, as padding */
  size_t retries; /* of the second pass, because that has put a short jump out of reach */
  label label_count;
  ARRAY(uint32_t) labels; /* where each was last bound */
  size_t last_bound;      /* where any was */
  size_t use_count;
  ARRAY(uint32_t) uses; /* where each that may be short was in the first pass */
  const uint32_t *first_labels;
  ARRAY(struct fixup) fixups;
};

/* Means nothing in the first pass. */
static inline const uint8_t *next_address(const struct assembler *a) {
  return (const uint8_t *)((uintptr_t)a->origin + a->size);
}

void begin_second_pass(struct assembler *a, uint8_t *bytes, const uint8_t *origin);
/* Gives false if the pass must be made again. */
bool finish_second_pass(struct assembler *a);

label new_label(struct assembler *a);
void bind_label(struct assembler *a, label target);
/* Whether a label is less than `reach` bytes from here. Never, in the first pass. */
bool label_is_near(struct assembler *a, label target, int64_t reach);
/* Says that the instruction just written refers to a label. */
void refer_to_label(struct assembler *a, label target, int kind);

void align_code(struct assembler *a, size_t alignment);

static inline void put_bytes(struct assembler *a, uint64_t bits, size_t count) {
  for (size_t i = 0; a->bytes && i < count; i++) a->bytes[a->size + i] = (uint8_t)(bits >> 8 * i);
  a->size += count;
}

#endif
