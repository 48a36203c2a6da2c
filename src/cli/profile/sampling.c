/* Takes the samples: see runtime/sampler.h.
 *
 * Each gap between two is drawn at random, so as not to keep step with the program, and is longer
 * as the run goes on, and where a sample is dear. A sample weighs as much as its gap. Collection
 * and compilation keep their own times, so a sample that falls in one passes its weight to the
 * next. */
#include "cli/profile/profile.h"

#include "cli/profile/snapshot.h"
#include "report/diagnostic.h"
#include "runtime/backtrace.h"
#include "runtime/condition.h"
#include "runtime/engine.h"
#include "runtime/heap.h"
#include "system/system.h"

#include <errno.h>
#include <signal.h>

enum {
  LEAST_MEAN_NANOSECONDS = 700000,
  MOST_MEAN_NANOSECONDS = 4000000,
  PARTS_OF_TIME = 1500,
  LEAST_MEAN_BYTES = 64,
  PARTS_OF_ALLOCATION = 2000,
  GAP_TO_COST = 60,
  SIGNAL_STACK_SIZE = 1 << 16,
};

/* The processor's clock never interrupts a wait, but ticks only every few milliseconds. */
enum timer_kind { BY_WALL_CLOCK, BY_PROCESSOR, TIMER_COUNT };

struct sampling {
  struct sampler sampler; /* first */
  instance *rt;
  struct profile *profile;
  bool can_probe;
  uint64_t random;
  uint64_t cost; /* of a sample, in nanoseconds */

  struct thread_timer timers[TIMER_COUNT];
  enum timer_kind armed;
  struct snapshot snapshot;
  uint64_t signal_time, apart_at_signal; /* the second is the time_apart */
  uint64_t gap, elapsed;                 /* to the next signal; in all */
  bool was_expanding;
  uint64_t wall_time, processor_time; /* when the gap began */
  uint64_t collecting, compiling;     /* as they were last counted */
  uint64_t unspent;                   /* weight that waits for a sample */

  uint64_t bytes_before, next_byte; /* allocated by others than the program; to be sampled */
};

static uint64_t time_apart(const instance *rt) {
  return rt->statistics.collection_nanoseconds + rt->statistics.compile_nanoseconds;
}

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }
static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }

/* From half the mean to one and a half times it. */
static uint64_t draw_gap(struct sampling *s, uint64_t mean) {
  s->random = s->random * 6364136223846793005U + 1442695040888963407U;
  return mean / 2 + (s->random >> 16) % mean;
}

static void take_signal(int number, siginfo_t *info, void *context) {
  (void)number;
  if (info->si_code != SI_TIMER) return;
  struct sampling *s = info->si_value.sival_ptr;
  if (s->can_probe) take_snapshot(s->rt, context, &s->snapshot);
  s->signal_time = nanoseconds_now();
  s->apart_at_signal = time_apart(s->rt);
  s->was_expanding = s->rt->rooted_arena;
  atomic_store(&s->sampler.is_due, true);
  instance_request_attention(s->rt);
}

static void add_sample(struct sampling *s, value backtrace, uint64_t weight) {
  struct history history = read_history_with(s->rt, &s->rt->scratch, backtrace, WITH_TOP_LEVEL);
  profile_add_stack(s->profile, &history, weight);
}

/* Draws the next gap. The poll has come so `late` after the signal. The samples that would have
 * fallen in that time go with this one, and the rest of it counts toward the next. Gives that rest.
 */
static uint64_t draw_time(struct sampling *s, uint64_t late) {
  uint64_t mean =
      smaller(LEAST_MEAN_NANOSECONDS + s->elapsed / PARTS_OF_TIME, MOST_MEAN_NANOSECONDS);
  uint64_t gap;
  while ((gap = draw_gap(s, larger(mean, GAP_TO_COST * s->cost))) <= late) late -= gap;
  s->gap = gap - late;
  return late;
}

static void arm(struct sampling *s, enum timer_kind kind) {
  s->armed = s->rt->foreign ? BY_PROCESSOR : kind; /* whose waits may not expect a signal */
  s->wall_time = nanoseconds_now();
  s->processor_time = processor_nanoseconds();
  thread_timer_start(s->timers[s->armed], s->gap);
}

/* Gives the processor time since the gap began. */
static uint64_t count_time(struct sampling *s) {
  const struct statistics *now = &s->rt->statistics;
  uint64_t spent = processor_nanoseconds() - s->processor_time;
  uint64_t collecting = smaller(now->collection_nanoseconds - s->collecting, spent);
  uint64_t compiling = smaller(now->compile_nanoseconds - s->compiling, spent - collecting);
  s->collecting = now->collection_nanoseconds;
  s->compiling = now->compile_nanoseconds;
  s->elapsed += spent;
  s->unspent += spent - collecting - compiling;
  profile_add_apart(s->profile, "[collection]", collecting);
  profile_add_apart(s->profile, "[compilation]", compiling);
  return spent;
}

static void sample_time(instance *rt) {
  struct sampling *s = (struct sampling *)rt->sampler;
  if (!atomic_load(&s->sampler.is_due)) return;
  uint64_t start = nanoseconds_now();
  bool has_waited = 2 * count_time(s) < start - s->wall_time;
  bool counts = s->apart_at_signal == time_apart(rt) && (!has_waited || s->armed == BY_PROCESSOR);
  uint64_t late = counts && !has_waited ? smaller(start - s->signal_time, s->unspent) : 0;
  uint64_t rest = draw_time(s, late), weight = s->unspent - rest;
  if (s->was_expanding) {
    profile_add_apart(s->profile, "[expansion]", weight);
    s->unspent = rest;
  } else if (counts) {
    add_sample(s, snapshot_backtrace(rt, &s->snapshot), weight);
    s->unspent = rest;
    s->cost = (3 * s->cost + nanoseconds_now() - start) / 4;
  }
  atomic_store(&s->sampler.is_due, false);
  arm(s, has_waited ? BY_PROCESSOR : BY_WALL_CLOCK);
}

/* Compiled code polls after each allocation, so this is the place of the latest. */
static void sample_allocation(instance *rt) {
  struct sampling *s = (struct sampling *)rt->sampler;
  uint64_t all = heap_allocated(rt);
  if (rt->rooted_arena || !s->next_byte) s->bytes_before = all - s->next_byte;
  uint64_t allocated = all - s->bytes_before, weight = 0, start = nanoseconds_now();
  double rate = (double)allocated / (double)(start - s->wall_time + 1);
  uint64_t mean = larger(larger(LEAST_MEAN_BYTES, allocated / PARTS_OF_ALLOCATION),
                         (uint64_t)(rate * GAP_TO_COST * (double)s->cost));
  bool is_due = allocated > s->next_byte;
  while (s->next_byte + weight < larger(allocated, 1)) weight += draw_gap(s, mean);
  s->next_byte += weight;
  s->sampler.distance = s->next_byte - allocated + 1;
  if (!is_due) return;
  add_sample(s, backtrace_capture(rt, true), weight);
  s->bytes_before += heap_allocated(rt) - all;
  s->cost = (3 * s->cost + nanoseconds_now() - start) / 4;
}

static void count_the_rest(instance *rt, void *context) {
  sample_time(rt);
  count_time(context);
}

static size_t create_timers(struct sampling *s) {
  size_t count = 0;
  while (count < TIMER_COUNT &&
         thread_timer_create(&s->timers[count], count == BY_PROCESSOR, SIGPROF, s))
    count++;
  return count;
}

/* The handler has a stack of its own, so that it spoils nothing past the top of Scheme's. */
static bool run_with_timers(struct sampling *s, void (*run)(instance *, void *), void *context) {
  instance *rt = s->rt;
  char room[SIGNAL_STACK_SIZE];
  stack_t usual_stack;
  sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, &usual_stack);
  struct sigaction action = {.sa_sigaction = take_signal,
                             .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
  sigaction(SIGPROF, &action, NULL);
  size_t timer_count = create_timers(s);
  bool can_run = timer_count == TIMER_COUNT;
  if (can_run) {
    draw_time(s, 0);
    arm(s, BY_WALL_CLOCK);
    run(rt, context);
    value raised = rt->roots[ROOT_CONDITION];
    if (!catch_conditions(rt, count_the_rest, s)) rt->roots[ROOT_CONDITION] = raised;
  } else {
    report_error(rt, stderr, "cannot get a timer: %s", strerror(errno));
  }
  (void)signal(SIGPROF, SIG_IGN);
  while (timer_count) thread_timer_delete(s->timers[--timer_count]);
  sigaltstack(&usual_stack, NULL);
  return can_run;
}

bool take_profile(struct profile *profile, void (*run)(instance *, void *), void *context) {
  instance *rt = profile->arena.rt;
  struct sampling s = {.sampler.attend =
                           profile->is_of_allocation ? sample_allocation : sample_time,
                       .rt = rt,
                       .profile = profile,
                       .can_probe = rt->engine->probe && rt->options.history != HISTORY_FULL,
                       .wall_time = nanoseconds_now(),
                       .collecting = rt->statistics.collection_nanoseconds,
                       .compiling = rt->statistics.compile_nanoseconds};
  rt->sampler = &s.sampler;
  instance_request_attention(rt);
  bool has_run = true;
  if (profile->is_of_allocation)
    run(rt, context);
  else
    has_run = run_with_timers(&s, run, context);
  rt->sampler = NULL;
  profile_finish(profile);
  return has_run;
}
