/* Emitted C as the library sees it. prelude.c has the other side of these declarations.
 *
 * Emitted code keeps the portable engine's frames and protocol. Its code addresses are *points*:
 * steps that send the interpreter's loop into a C function, a *part*, which runs until control
 * passes to code that it does not hold and then gives back the step to go on with. */
#ifndef RINGTAIL_BACKEND_C_EMITTED_H
#define RINGTAIL_BACKEND_C_EMITTED_H

#include "backend/c/plan.h"
#include "backend/portable/portable.h"

#include <stdio.h>

/* As much of a step as is needed, and the word before it. */
struct point {
  const void *subject;   /* the procedure of an entry; the site of a return */
  uint32_t kind, offset; /* STEP_EMITTED, and the number of the part */
};

/* Where a version of the plan is. The returns from its calls have consecutive points. */
struct placement {
  uint32_t part, entry, first_return;
};

struct emitted_program {
  uint64_t interface; /* always first: nothing else is read unless this is the library's own */
  uint64_t fingerprint;
  const char *bundle;
  size_t bundle_length;
  const emitted_part *parts;
  const struct placement *placements;
  struct point *points;
  uint64_t *words;
};

/* prelude.c: the text that opens every emitted file, and the hash of it and of Ringtail's version.
 */
void write_prelude(FILE *out);
uint64_t emitted_interface(void);

/* program.c: writes the whole file, from a plan that has kept its graphs. */
void write_emitted_program(FILE *out, const struct plan *plan, const char *bundle, size_t length);

/* link.c: fills in the program's tables from the plan that it was written from, and makes its parts
 * the code of the plan's versions. */
void link_emitted_program(instance *rt, const struct plan *plan,
                          const struct emitted_program *program);

#endif
