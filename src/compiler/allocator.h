/* The register allocator's state, shared by allocate.c, which goes through a block, and
 * allocate_edges.c, which deals with what is between blocks. */
#ifndef RINGTAIL_COMPILER_ALLOCATOR_H
#define RINGTAIL_COMPILER_ALLOCATOR_H

#include "compiler/moves.h"
#include "runtime/sampler.h"

enum { NOWHERE = -1, REGISTER_COUNT = 2 * REGISTER_LIMIT };

/* A live temporary is in a register, in a slot, or in both. */
struct location {
  int32_t in_register, in_slot;
};

/* Where the temporaries that are live at a block are, in the order of its list. */
struct arrangement {
  bool has_frame;
  struct location locations[];
};

struct edge {
  struct edge *next; /* to the same block */
  struct block *from;
  size_t successor;
  struct arrangement *arrangement;
};

struct temporary {
  struct location at;
  struct location last; /* where it was most recently: going back there saves moves */
  int32_t wanted;       /* the register that a call or return needs it in */
  int32_t partner;      /* a temporary that it is moved to */
  uint32_t used_at;     /* for choosing what to evict */
  uint32_t read_in_loop, written_in_loop; /* the index of that loop's head, plus one */
};

struct block_allocation {
  struct edge *edges; /* into it, from the blocks that are done */
  struct arrangement *arrangement;
  uint32_t last_back_edge; /* the index of the last hot block that jumps back to it, plus one */
  bool leads_to_call;      /* on some hot path forward */
  struct block *before;    /* a block of moves that falls through to it */
  struct block *after;     /* one that it falls through to, on the way round its loop */
};

struct allocator {
  struct graph *graph;
  const struct target *target;
  int32_t trail_register;
  struct unit *unit;
  struct temporary *temporaries;
  struct block_allocation *blocks;
  struct block *block;          /* that instructions are appended to */
  struct instructions gathered; /* spare room for those */

  int32_t register_holders[REGISTER_COUNT];
  ARRAY(int32_t) slot_holders;
  uint32_t first_free_slot; /* none before it is free */
  uint64_t free_registers, locked_registers;
  bool has_frame;
  uint32_t clock;
  ARRAY(struct site *) framed_sites; /* these learn the frame's size at the end */
  const struct place *spot_place;
};

static inline struct operand slot_operand(int32_t slot) {
  return (struct operand){.kind = OPERAND_SLOT, .index = (uint32_t)slot};
}
/* The allocator numbers its own slots from 0. In the frame they follow the parked ones. */
static inline struct operand frame_slot(const struct allocator *a, int32_t slot) {
  return slot_operand(slot + (int32_t)a->graph->parked_count);
}
static inline struct operand best_operand(const struct allocator *a, struct location at) {
  return at.in_register != NOWHERE ? register_operand(at.in_register) : frame_slot(a, at.in_slot);
}

/* allocate.c */
void put_in_register(struct allocator *a, uint32_t temporary, int32_t number);
void put_in_slot(struct allocator *a, uint32_t temporary, int32_t slot);
void leave_register(struct allocator *a, uint32_t temporary);
void leave_slot(struct allocator *a, uint32_t temporary);
/* Forgets where every temporary is. */
void clear_locations(struct allocator *a);
/* A free register that suits the temporary, or NOWHERE. */
int32_t choose_register(const struct allocator *a, uint32_t temporary, int32_t otherwise_preferred);
int32_t choose_slot(struct allocator *a, uint32_t temporary);

/* site_variables.c: fills in `variables`, and gives the registers that it mentions. At the site,
 * those are in rt->registers from `first_register` on. */
uint64_t locate_variables(struct allocator *a, struct site *site, uint32_t first_register);

/* spots.c. The first is for the start of a block. The second is for the instructions that `source`
 * has become, from `first` on, given how things stood before them. */
void start_spots(struct allocator *a, const struct instructions *instructions);
void mark_spots(struct allocator *a, const struct instruction *source, size_t first,
                struct spot spot);

/* allocate_edges.c */
/* Decides where temporaries are when a block starts, and puts them there. */
void enter_block(struct allocator *a, struct block *block);
/* Notes where they are on the way to one of the present block's successors. */
void record_edge(struct allocator *a, size_t successor);
/* Adds the moves that make each edge agree with its block. */
void resolve_edges(struct allocator *a);

#endif
