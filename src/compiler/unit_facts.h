/* The compiler's tables for one unit. They live as long as its trees, which hold no notes. */
#ifndef RINGTAIL_COMPILER_UNIT_FACTS_H
#define RINGTAIL_COMPILER_UNIT_FACTS_H

#include "compiler/compiler.h"

struct unit_facts {
  const struct unit *unit;
  struct map routines;     /* by lambda */
  struct map uses;         /* by variable */
  struct map joined_calls; /* by a call ((f a) b) that is known to be (f a b) */
  struct map cons_calls;   /* a set: cons calls, and the constructors that wait for them */
  bool expects_floats;
  bool has_complex; /* a literal, or a primitive that makes one */
  struct unit_facts *next_arriving;
};

struct unit_facts *unit_facts(struct unit *unit);

/* Whether arithmetic on unknown numbers is worth a fast path for flonums. */
static inline bool expects_floats(const struct unit *unit) { return unit->facts->expects_floats; }

#endif
