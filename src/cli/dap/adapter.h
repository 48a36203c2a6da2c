/* `ringtail dap`: the debugger, by the Debug Adapter Protocol.
 *
 * It is two processes. The *adapter* runs the program, and answers requests before that starts, at
 * each stop, and at the first point after one has come. Its parent, the *relay*, has the client's
 * streams. It makes events of all that the program prints, and can end it whatever it is doing.
 *
 * The adapter answers each request once, in order, and leaves `seq` for the relay to add. */
#ifndef RINGTAIL_CLI_DAP_ADAPTER_H
#define RINGTAIL_CLI_DAP_ADAPTER_H

#include "cli/debug/debugger.h"
#include "cli/protocol.h"
#include "runtime/condition.h"

/* How the adapter's responses start. */
#define RESPONSE_START "{\"type\":\"response\""

struct adapter {
  struct debugger debugger; /* first */
  struct channel *channel;
  struct arena lasting, arena; /* the second is for one request */
  const struct json *arguments;
  struct writer out; /* the members of the response's body */

  uint32_t first_line, first_column; /* as the client counts */
  struct options options;            /* for the program */
  instance *rt;                      /* that runs it; NULL until it is launched */
  const struct source *program;
  bool is_configured, is_debugged;

  const struct stop *stop; /* NULL unless it has stopped */
  bool has_moved_on, wants_pause;
  enum motion motion;
  struct writer threads; /* as they were at the latest stop */
  /* Root slots with what the client may ask for the parts of. The first few are in use. */
  ARRAY(struct reference) references;
  size_t reference_count;
};

struct reference {
  uint32_t slot;
  bool is_scope; /* a list of (name . value) */
};

/* Fails the request. */
#define DECLINE(a, ...)                                                                            \
  raise_at(working_instance(a), CONDITION_ERROR, (struct span){0}, NULL, __VA_ARGS__)

/* The one in which a request raises. */
static inline instance *working_instance(const struct adapter *a) {
  return a->rt ? a->rt : a->channel->rt;
}

/* adapter.c. Gives the program's exit status. The relay sets `attention` after each request. */
int run_adapter(struct channel *channel, atomic_bool *attention);

/* views.c: the requests that look at a program. */
void put_threads(struct adapter *a);
void show_stack_trace(struct adapter *a);
void show_scopes(struct adapter *a);
void show_parts(struct adapter *a);
void evaluate_request(struct adapter *a);
void forget_references(struct adapter *a);

#endif
