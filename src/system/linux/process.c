/* The process's own executable, its tie to its parent, and timers for one thread. */
#include "system/system.h"

#include <signal.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };

const char *process_executable_path(void) { return (const char *)getauxval(AT_EXECFN); }

/* A bare chroot has no /proc. */
FILE *process_open_executable(void) {
  FILE *self = fopen("/proc/self/exe", "re");
  return self ? self : fopen(process_executable_path(), "re");
}

void process_end_with_parent(void) { prctl(PR_SET_PDEATHSIG, SIGKILL); }

bool thread_timer_create(struct thread_timer *timer, bool by_processor, int signal, void *data) {
  struct sigevent event = {
      .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = signal, .sigev_value.sival_ptr = data};
  event._sigev_un._tid = gettid();
  return !timer_create(by_processor ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &event,
                       &timer->id);
}

void thread_timer_start(struct thread_timer timer, uint64_t nanoseconds) {
  struct itimerspec once = {.it_value = {(time_t)(nanoseconds / NANOSECONDS_PER_SECOND),
                                         (long)(nanoseconds % NANOSECONDS_PER_SECOND)}};
  timer_settime(timer.id, 0, &once, NULL);
}

void thread_timer_delete(struct thread_timer timer) { timer_delete(timer.id); }
