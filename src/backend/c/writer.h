/* What the files that write C share. */
#ifndef RINGTAIL_BACKEND_C_WRITER_H
#define RINGTAIL_BACKEND_C_WRITER_H

#include "archive/archive.h"
#include "backend/c/emitted.h"

/* Where a version of the plan is. The returns from its calls have consecutive points. */
struct placement {
  uint32_t part, entry, first_return;
};

/* The versions of one C function, as indexes in the plan. */
struct part {
  ARRAY(uint32_t) versions;
};

struct layout {
  ARRAY(struct part) parts;
  struct placement *placements; /* of each version */
  uint32_t point_count;
};

/* parts.c */
struct layout divide_into_parts(const struct plan *plan);

/* tables.c */
struct bytes write_tables(const struct plan *plan, const struct layout *layout);

struct writer {
  struct sequencer s; /* first; statements.c's */
  FILE *out;
  const struct plan *plan;
  const struct layout *layout;
  struct arena *arena;
  /* Of the part: */
  uint32_t part;
  ARRAY(uint64_t) closure_calls; /* each set of registers that a call of a closure passes */
  /* Of the version: */
  uint32_t index, next_return;
  const struct block *block;
  label label_count;
};

/* statements.c */
void put(struct writer *w, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *register_name(struct writer *w, unsigned number);
/* Statements that copy a set of registers to the instance, and back. */
void write_saves(struct writer *w, uint64_t registers);
void write_restores(struct writer *w, uint64_t registers);
void write_version(struct writer *w, uint32_t index);

#endif
