/* How a process that is a Scheme program begins and ends. */
#include "api/process.h"

#include "api/session.h"
#include "builtins/port.h"
#include "report/diagnostic.h"

#include <sys/resource.h>

enum { WANTED_C_STACK = 112 << 20, C_STACK_MARGIN = 1 << 20 };

/* The expander and the compiler recurse on the nesting of the code. The system leaves room for the
 * stack to grow this far, whatever the limit was when the process began. */
static size_t claim_c_stack(void) {
  struct rlimit limit;
  getrlimit(RLIMIT_STACK, &limit);
  if (limit.rlim_cur < WANTED_C_STACK) {
    limit.rlim_cur = limit.rlim_max < WANTED_C_STACK ? limit.rlim_max : WANTED_C_STACK;
    setrlimit(RLIMIT_STACK, &limit);
  }
  size_t size = limit.rlim_cur < WANTED_C_STACK ? limit.rlim_cur : WANTED_C_STACK;
  return size > 2 * (size_t)C_STACK_MARGIN ? size - size / 4 - C_STACK_MARGIN : size / 4;
}

instance *process_session(struct options options) {
  options.c_stack_budget = claim_c_stack();
  instance *rt = session_create(&options);
  if (!rt)
    (void)fputs("ringtail: error: the system refuses the memory that is needed to start\n", stderr);
  return rt;
}

int conclude(instance *rt, enum outcome outcome) {
  const char *name;
  int error = ports_flush_all(rt, &name);
  int status = outcome == OUTCOME_EXITED ? rt->exit_status : 0;
  if (outcome == OUTCOME_UNCAUGHT || outcome == OUTCOME_REFUSED) {
    report_failure(rt, stderr);
    status = outcome == OUTCOME_UNCAUGHT ? STATUS_UNCAUGHT : STATUS_SOURCE_ERROR;
  }
  if (!error) return status;
  report_error(rt, stderr, "cannot write %s: %s", name, strerror(error));
  return status ? status : STATUS_UNCAUGHT;
}
