/* Extents: the dynamic state, as one chain that runs beside the continuation.
 *
 * A prompt, a handler, a dynamic-wind and a frame's marks are each an extent. In
 *
 *   (guard (e (#t 0)) (parameterize ((p 1)) (f)))
 *
 * f runs in an extent with a new parameterization, whose `outer` has a handler, and so on to the
 * *root*, with which each run and each thread begins. ROOT_EXTENT is the innermost. Every extent
 * has the whole state, so entering one captures nothing and a jump restores all with one store.
 *
 * Invariants: an extent but a root has a frame, which leaves it when it is returned to, and whose
 * *position* is the number of words in the continuation from that frame on. The frame does not
 * refer to the extent, so it can be copied to another place and given a new one. Only `frames`, and
 * the `datum` of a root, change once the extent's body has begun.
 *
 * lib/core/control.scm and the files beside it give the tags their meanings. */
#ifndef RINGTAIL_RUNTIME_EXTENT_H
#define RINGTAIL_RUNTIME_EXTENT_H

#include "runtime/heap.h"

/* Each has a primitive that reads it: %extent-outer, and so on. */
#define EXTENT_FIELDS(X)                                                                           \
  X(outer)    /* #f in a root */                                                                   \
  X(position) /* a fixnum */                                                                       \
  X(weight)   /* its own, and that of those outside it */                                          \
  X(frames)   /* from its own on, if they are known to be in the heap; otherwise zero */           \
  X(tag)                                                                                           \
  X(datum)                                                                                         \
  INHERITED_FIELDS(X)

/* The first three are *roles*: each is the innermost extent that has it, perhaps this one, or #f.
 */
#define INHERITED_FIELDS(X) X(handler) X(winder) X(prompt) X(root) X(parameters)

/* A vector. */
struct extent {
  value length;
#define X(name) value name;
  EXTENT_FIELDS(X)
#undef X
};

/* An extent counts toward the stack's limit as so many bytes, for its part of the heap and of the
 * time. A handler is the dearer, since an overflow may then be raised to each. */
static inline int64_t extent_weight(bool is_handler) { return is_handler ? 256 : 64; }

/* The `datum` of a root. A continuation can be entered only if its root is open. */
#define ROOT_IS_OPEN TRUE_VALUE
#define ROOT_IS_WAITING NULL_VALUE /* for a nested run */
#define ROOT_HAS_ENDED FALSE_VALUE

enum current_port { CURRENT_INPUT, CURRENT_OUTPUT, CURRENT_ERROR, CURRENT_PORT_COUNT };

/* A vector: see lib/core/parameters.scm. A cell is a pair with the value in its car. */
struct parameterization {
  value length;
  value port_cells[CURRENT_PORT_COUNT];
  value tree;
};

static inline struct extent *as_extent(value v) { return untag(v, TAG_VECTOR); }
static inline struct extent *current_extent(const instance *rt) {
  return as_extent(rt->roots[ROOT_EXTENT]);
}

/* To be changed through heap_store. */
static inline value *current_port(const instance *rt, enum current_port which) {
  const struct parameterization *all = untag(current_extent(rt)->parameters, TAG_VECTOR);
  return &as_pair(all->port_cells[which])->car;
}

/* Gives the instance its first root, in which no port has been set yet. */
void extents_create(instance *rt);

static inline value extent_fill_root(struct extent *memory, value parameters) {
  value root = tag_pointer(memory, TAG_VECTOR), none = FALSE_VALUE, zero = make_fixnum(0);
  *memory = (struct extent){make_fixnum(sizeof *memory / WORD_SIZE - 1),
                            .outer = none,
                            .position = zero,
                            .weight = zero,
                            .frames = none,
                            .tag = none,
                            .datum = ROOT_IS_OPEN,
                            .handler = none,
                            .winder = none,
                            .prompt = none,
                            .root = root,
                            .parameters = parameters};
  return root;
}

value extent_make_root(instance *rt, value parameters);

/* Makes a new extent the current one. Its frame is the one that the running procedure returns to.
 * The booleans say which roles it has. */
value extent_enter(instance *rt, value tag, value datum, value is_handler, value is_winder,
                   value is_prompt);

#endif
