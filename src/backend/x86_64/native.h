/* The native engine for x86-64.
 *
 * rsp is the Scheme stack, so calls and returns are the machine's own. r14 is the instance, r15 the
 * top of the heap, and rax, xmm14 and xmm15 are scratch. Code reaches C only through the shared
 * stubs, which change to the C stack and back. */
#ifndef RINGTAIL_BACKEND_X86_64_NATIVE_H
#define RINGTAIL_BACKEND_X86_64_NATIVE_H

#include "backend/backend.h"
#include "backend/x86_64/assembler.h"
#include "runtime/stack.h"

#include <stdio.h>

enum {
  INSTANCE = R14,
  HEAP_TOP = R15,
  GENERAL_REGISTER_COUNT = 12,
  FLOAT_REGISTER_COUNT = 14,
  VECTOR_TRAIL_REGISTER = FIRST_FLOAT_REGISTER + ARGUMENT_REGISTERS, /* see emit_hop */
  CODE_ALIGNMENT = 32,
  SIZE_CLASS_COUNT = 32,
};

/* The machine's number for one of the compiler's registers. Those for the arguments of a leaf are
 * where the C convention has them, after the instance. */
static inline int machine_register(uint32_t number) {
  static const uint8_t general[GENERAL_REGISTER_COUNT] = {RDI, RSI, RDX, RCX, R8,  R9,
                                                          RBX, RBP, R10, R11, R12, R13};
  if (number >= FIRST_FLOAT_REGISTER) return (int)number - FIRST_FLOAT_REGISTER;
  return number == SCRATCH_REGISTER ? RAX : general[number];
}

#define INSTANCE_FIELD(member) at(INSTANCE, offsetof(instance, member))

struct stubs {
  value (*enter)(instance *rt, value closure, value count);
  value (*resume)(instance *rt);
  const void *barrier, *resuming;
  const void *call_leaf; /* in rax */
  /* These keep every register but the scratch ones. */
  const void *attend, *fail, *grow_log;
  const void *box;     /* the double whose bits are in rax, into rax */
  const void *link;    /* jumps to the target of the struct link in rax */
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
  bool pads_branches;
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
  size_t pushed;
};
extern const struct probe native_probe;
void keep_spots(instance *rt, struct unit *unit, const struct spot_range *ranges, size_t count);
/* Forgets the spots and the sites of a block that is being freed. */
void forget_code(instance *rt, size_t offset, size_t size);

/* stubs.c */
void make_shared_stubs(instance *rt);
const void *make_procedure_stub(instance *rt, struct procedure *procedure);

/* emit_frames.c */
/* Lays the first of the frames in rsi at the base of the stack, which is in rdx. It loses rax, rcx
 * and rdx. */
void put_frame_restoration(struct assembler *a);
/* The same on any frame, with a resuming frame for the others, unless the stack needs attention. */
void put_frame_resumption(struct assembler *a, const void *resuming, label other);

/* emit.c */
const void *emit_version(instance *rt, struct version *version, const struct graph *graph);

#endif
