/* How a process that is a Scheme program begins and ends. */
#include "api/process.h"

#include "api/session.h"
#include "builtins/port.h"
#include "report/diagnostic.h"
#include "system/system.h"

#include <alloca.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
enum { WANTED_C_STACK = 80 << 20 }; /* ASan cannot follow a longjmp over more than 64 MiB */
#else
enum { WANTED_C_STACK = 112 << 20 };
#endif
enum { C_STACK_MARGIN = 1 << 20, BIG_BLOCK = 1 << 17 };

/* Takes the addresses before the heap can: a stack that fails to grow is a crash. */
static __attribute__((noinline)) void grow_c_stack(size_t size) {
  *(volatile char *)alloca(size) = 0;
}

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
  if (memory_address_limit() != SIZE_MAX) {
    if (size > memory_address_limit() / 16) size = memory_address_limit() / 16;
    grow_c_stack(size - size / 8);
  }
  return size > 2 * (size_t)C_STACK_MARGIN ? size - size / 4 - C_STACK_MARGIN : size / 4;
}

/* A standard descriptor that is closed would go to the next file opened, and with it what was meant
 * for the terminal. This one is open the wrong way, so that using it still fails. */
static void fill_closed_descriptors(void) {
  for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
    if (fcntl(descriptor, F_GETFD) < 0)
      open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* Left to itself, glibc keeps the addresses of big blocks that are freed, and the heap cannot have
 * them. */
static void share_scarce_addresses(void) {
#ifdef M_MMAP_THRESHOLD
  if (memory_address_limit() != SIZE_MAX) mallopt(M_MMAP_THRESHOLD, BIG_BLOCK);
#endif
}

instance *process_session(struct options options) {
  share_scarce_addresses();
  fill_closed_descriptors();
  (void)signal(SIGXFSZ, SIG_IGN); /* so that the write fails, as on a full disk */
  options.c_stack_budget = claim_c_stack();
  instance *rt = session_create(&options);
  if (!rt && errno == EPERM)
    (void)fputs("ringtail: error: this system forbids a program to run machine code that it makes\n"
                "hint: --engine=portable makes none, and nor does a program from emit-c\n",
                stderr);
  else if (!rt)
    (void)fputs("ringtail: error: the system refuses the memory that is needed to start\n", stderr);
  return rt;
}

void process_on_interrupt(void (*handler)(int)) {
  struct sigaction inherited;
  sigaction(SIGINT, NULL, &inherited);
  if (inherited.sa_handler != SIG_IGN)
    sigaction(SIGINT, &(struct sigaction){.sa_handler = handler}, NULL);
}

void process_watch_signals(void (*handler)(int)) {
  process_on_interrupt(handler);
  sigaction(SIGPIPE, &(struct sigaction){.sa_handler = handler}, NULL);
}

void process_take_signal(instance *rt, int signal_number) {
  if (signal_number == SIGPIPE) rt->pipe_is_closed = true;
  instance_interrupt(rt);
}

void process_stop_watching(const instance *rt) {
  process_on_interrupt(SIG_DFL);
  (void)signal(SIGPIPE, SIG_DFL);
  if (rt->pipe_is_closed) (void)raise(SIGPIPE);
}

static bool report_loss(instance *rt, int error, const char *name) {
  if (error && !rt->pipe_is_closed)
    report_error(rt, stderr, "cannot write %s: %s", name, strerror(error));
  return !error;
}

bool flush_ports(instance *rt) {
  const char *name = NULL;
  int error = ports_flush_all(rt, &name);
  return report_loss(rt, error, name);
}

/* A file system may put off the news that a write has failed until a descriptor is closed. For
 * standard output, which the C library still needs, a copy will do. */
bool close_ports(instance *rt) {
  const char *name = NULL;
  int error = ports_close_all(rt, &name), copy;
  if (!error && (copy = dup(STDOUT_FILENO)) >= 0 && close(copy) != 0)
    return report_loss(rt, errno, "standard output");
  return report_loss(rt, error, name);
}

int conclude(instance *rt, enum outcome outcome) {
  bool flushed = close_ports(rt);
  int status = outcome == OUTCOME_EXITED ? rt->exit_status : 0;
  if (outcome == OUTCOME_UNCAUGHT || outcome == OUTCOME_REFUSED) {
    if (!rt->pipe_is_closed) report_failure(rt, stderr);
    status = outcome == OUTCOME_UNCAUGHT ? STATUS_UNCAUGHT : STATUS_SOURCE_ERROR;
  }
  return status || flushed ? status : STATUS_UNCAUGHT;
}
