/* Numbers that tell objects apart, and that no collection changes.
 *
 * An object gets one when it is first asked for, and loses it when it dies. They are kept beside
 * the heap, so other objects pay nothing. An object's entry is found by its address, through an
 * index that is mended, after a collection, by the next search. */
#ifndef RINGTAIL_RUNTIME_IDENTITY_H
#define RINGTAIL_RUNTIME_IDENTITY_H

#include "runtime/value.h"

struct identities {
  struct identity *entries;
  uint32_t count, capacity;
  uint32_t old_count; /* no minor collection moves these */
  uint32_t *index;    /* positions from 1, some of them stale; it has 2 * capacity slots */
  uint32_t indexed;   /* how many entries are in it under their present addresses */
  uint32_t used;      /* slots of it */
  uint32_t latest;
};

/* `object` is in the heap. The number comes round again after 2^32 objects. */
uint32_t identity_number(instance *rt, value object);

/* For the collector, once all that is live has been copied or marked. */
struct collector;
void identities_follow(struct collector *gc);
void identities_destroy(struct identities *identities);

#endif
