/* The native engine: all of it that is the same on every machine. machine.h has the rest. */
#ifndef RINGTAIL_BACKEND_NATIVE_NATIVE_H
#define RINGTAIL_BACKEND_NATIVE_NATIVE_H

#include "backend/backend.h"
#include "backend/native/assembler.h"
#include "runtime/stack.h"

#include <stdio.h>

enum { CODE_ALIGNMENT = 32, SIZE_CLASS_COUNT = 32 };

struct stubs {
  value (*enter)(instance *rt, value closure, value count);
  value (*resume)(instance *rt);
  struct return_addresses returns;
  const void *call_leaf; /* in SCRATCH */
  /* These keep every register but that. */
  const void *services[SERVICE_COUNT];
  const void *link;    /* jumps to the target of the struct link in SCRATCH */
  const void *resolve; /* jumps to the true code of the closure */
};

/* A call whose target had not been compiled. The first time it is made, it is pointed there. */
struct link {
  struct version *version;
  const uint8_t *after; /* the call */
};

/* Of a unit that can be freed. */
struct code_block {
  struct code_block *next;
  size_t offset;
  unsigned size_class;
};

/* code_space.c explains the three mappings of the code. */
struct native {
  uint8_t *original, *writable;
  const uint8_t *executable;
  const struct site **sites; /* by return address */
  size_t capacity, used, committed;
  size_t free_blocks[SIZE_CLASS_COUNT]; /* offsets, each block holding the next */
  struct stubs stubs;
  FILE *perf_map;
  struct map spot_tables; /* probe.c's */
};

static inline struct native *native_of(const instance *rt) { return rt->engine_state; }

static inline const struct site **site_entry(const struct native *native, const void *address) {
  return &native->sites[(size_t)((const uint8_t *)address - native->executable) / SITE_SPACING];
}

/* code_space.c */
void code_space_create(instance *rt);
void code_space_destroy(instance *rt);
void code_space_free(instance *rt, struct unit *unit);
void code_space_survive_fork(instance *rt);
/* Changes bytes of code that has been installed. */
void patch_code(instance *rt, const uint8_t *at, const void *bytes, size_t size);
/* Runs `assemble` for both passes, and gives the address of the code. It lasts as long as `unit`,
 * or if that is NULL, as the instance. */
const uint8_t *install_code(instance *rt, struct unit *unit, const char *name,
                            void (*assemble)(struct assembler *, void *), void *context);

/* probe.c */
struct spot_range {
  const uint8_t *start;
  const struct spot *spot; /* may be NULL, as that of the last is */
  size_t pushed;           /* words that are on the stack only for the sake of one instruction */
};
extern const struct probe native_probe;
void keep_spots(instance *rt, struct unit *unit, const struct spot_range *ranges, size_t count);
/* Forgets the spots and the sites of a block that is being freed. */
void forget_code(instance *rt, size_t offset, size_t size);

/* stubs.c */
void make_shared_stubs(instance *rt);
const void *make_procedure_stub(instance *rt, struct procedure *procedure);

/* emit.c */
const void *emit_version(instance *rt, struct version *version, const struct graph *graph);

#endif
