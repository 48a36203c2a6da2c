/* What the native engine can tell about the code of a version, for a disassembler. */
#ifndef RINGTAIL_BACKEND_LISTING_H
#define RINGTAIL_BACKEND_LISTING_H

#include "compiler/compiler.h"
#include "runtime/site.h"

/* The code from `address` up to the next piece. */
struct listing_piece {
  const uint8_t *address;
  const struct place *place; /* NULL if it has none of its own */
  const char *leaf;          /* the primitive that it calls in C, or whose error it raises */
  bool is_rare;
};

struct listing {
  struct arena *arena; /* all else starts as zero */
  const uint8_t *start, *end;
  ARRAY(struct listing_piece) pieces;
  /* From an address that the code calls or jumps to: */
  struct map callees; /* to the version that is there, or that the link there leads to */
  struct map stubs;   /* to the name of a part of the run time */
};

#ifdef RINGTAIL_NATIVE
/* Generates the version's code afresh, in a copy that is never run. */
void list_native_code(instance *rt, struct version *version, struct listing *listing);
#endif

#endif
