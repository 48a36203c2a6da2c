/* Call records: what a trail is under full history.
 *
 * A trail is then zero, or a chain of immutable records, the most recent first. Each stands for one
 * call that the frame has served. Only the first may still be running; the others were left by a
 * tail call. A chain is thinned whenever it gets long, so a frame's space is bounded. */
#ifndef RINGTAIL_RUNTIME_CALL_RECORD_H
#define RINGTAIL_RUNTIME_CALL_RECORD_H

#include "runtime/value.h"

enum {
  RECENT_CALLS = 17, /* the running call and the 16 before it are always kept */
  KEPT_CALLS = 36,   /* beyond those, a loop is kept as its entry and its last turn */
};

/* What a tail call is a turn of. Any greater number identifies a named let or a do. */
enum { NO_LOOP, LOOP_OF_PROCEDURES };

/* The items of a vector. All but the first four are fixnums. */
struct call_record {
  value earlier;   /* a record, zero if there was none, or #t if some were dropped */
  value name;      /* of what was called: the procedure, or a loop inside it */
  value arguments; /* a list, or #f if they were not noted */
  value scope;     /* under the debugger, a vector with its variables; otherwise zero */
  value code;      /* the trail code of the tail call that left it; zero while it runs */
  value loop;      /* which loop that tail call belongs to */
  value turn;      /* of that loop; zero for the way in */
  value length;    /* of the chain from here on */
};

static inline const struct call_record *as_call_record(value v) {
  return (const struct call_record *)as_vector(v)->items;
}

/* Each gives the trail after the event, with fixnums for `code` and `loop`. */
value note_call(instance *rt, value trail, value name, value arguments);
value note_scope(instance *rt, value trail, value scope);
value note_tail_call(instance *rt, value trail, value code, value loop);
value note_loop_entry(instance *rt, value trail, value code, value loop);

struct kept_calls {
  const struct call_record *items[KEPT_CALLS]; /* the most recent first */
  size_t count;
  bool truncated; /* older calls were dropped, other than turns of the loops that are here */
};

/* What is promised of a trail, however lately it was thinned. */
void select_calls(value trail, struct kept_calls *kept);

#endif
