/* Sites: the static description of a frame, which the collector, call/cc and backtraces all read.
 *
 * A frame is a return address followed by `frame_size` slots. The address leads to the site.
 * Sites and places live in the arena of the unit whose code they describe. Emitted C carries
 * its own, and procedures too: backend/c/tables.c lists their fields. */
#ifndef RINGTAIL_RUNTIME_SITE_H
#define RINGTAIL_RUNTIME_SITE_H

#include "runtime/procedure.h"
#include "runtime/slot_set.h"

/* The variables in scope at a place, the innermost first. Only under `keeps_variables`. */
struct place_variable {
  value name;
  value constant;            /* its value, if that is known and does not move; or else UNBOUND */
  const struct local *local; /* that the compiler has for it, or NULL */
  const struct place_variable *outer;
};

/* So many of them are looked at. */
enum { PLACE_VARIABLE_LIMIT = 64 };

/* A point in a source procedure. Where the compiler has inlined that procedure, `outer` is the
 * call that it stands in for, so a chain of places is a piece of backtrace. */
struct place {
  const struct procedure_info *procedure;
  struct span span;
  bool is_tail_call;
  bool in_cycle;       /* a tail call that is one hop of a loop among known procedures */
  bool is_self_call;   /* a tail call of the running procedure, which a trail does not record */
  uint32_t cons_cycle; /* of a cons call, the number of its cycle; otherwise zero */
  const struct place *outer;
  const struct place_variable *variables;
};

/* Where a variable of a site's places is, if it is live there. */
struct live_variable {
  const struct place_variable *variable;
  uint32_t index; /* of a slot, or among rt->registers */
  bool is_in_slot, is_float, is_boxed;
};

struct live_variables {
  size_t count;
  struct live_variable items[];
};

enum trail_location { TRAIL_CONSTANT, TRAIL_IN_SLOT, TRAIL_IN_REGISTER };

struct site {
  uint32_t frame_size;
  uint32_t live_registers; /* bits for those of rt->registers that hold values */
  uint8_t trail_location;
  const struct slot_set *live_slots; /* those that hold values */
  uint64_t trail;                    /* itself, or the number of its slot or register */
  struct unit *unit;
  const struct place *place;
  const char *operation; /* the primitive that runs here, for its error messages, or NULL */
  const struct live_variables *variables; /* NULL if its places have none */
};

#endif
