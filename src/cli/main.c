/* The ringtail command. */
#include "api/session.h"
#include "builtins/port.h"
#include "builtins/printer.h"
#include "cli/options.h"
#include "cli/subcommands.h"
#include "report/diagnostic.h"
#include "runtime/condition.h"
#include "runtime/stack.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/resource.h>

enum { WANTED_C_STACK = 112 << 20, C_STACK_MARGIN = 1 << 20 };

/* For the signal handler, which has no other way to it. */
static instance *running;

static void interrupt(int signal_number) {
  (void)signal_number;
  instance_interrupt(running);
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
  return size > 2 * (size_t)C_STACK_MARGIN ? size - size / 4 - C_STACK_MARGIN : size / 4;
}

static int conclude(instance *rt, enum outcome outcome) {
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

struct loading {
  const char *name, *text;
  const struct source *source;
};

static void load_source(instance *rt, void *context) {
  struct loading *loading = context;
  loading->source = loading->text
                        ? source_create(rt, loading->name, loading->text, strlen(loading->text))
                        : source_read_file(rt, loading->name);
}

static int run_command(instance *rt, const struct command *command) {
  enum outcome outcome = OUTCOME_RETURNED;
  for (size_t i = 0; i < command->expression_count && outcome == OUTCOME_RETURNED; i++) {
    struct loading loading = {"<command line>", command->expressions[i].text, NULL};
    value result = UNSPECIFIED;
    outcome = catch_conditions(rt, load_source, &loading)
                  ? run_each_form(rt, loading.source, &result)
                  : OUTCOME_REFUSED;
    const char *name;
    if (outcome == OUTCOME_RETURNED && command->expressions[i].prints &&
        !ports_flush_all(rt, &name))
      puts(print_abbreviated(rt, result, PRINT_WRITE, 1 << 20));
  }
  if (command->file && outcome == OUTCOME_RETURNED) {
    struct loading loading = {command->file, NULL, NULL};
    if (!catch_conditions(rt, load_source, &loading)) return conclude(rt, OUTCOME_REFUSED);
    if (!loading.source) {
      report_error(rt, stderr, "cannot read %s: %s", command->file, strerror(errno));
      return STATUS_USAGE;
    }
    outcome = run_source(rt, loading.source);
  }
  return conclude(rt, outcome);
}

static void print_statistics(const instance *rt, uint64_t nanoseconds) {
  const struct statistics *s = &rt->statistics;
  (void)fprintf(stderr,
                "time:        %.3f s, of which collecting %.3f s and compiling %.3f s\n"
                "allocated:   %" PRIu64 " bytes\n"
                "collections: %" PRIu64 " minor, %" PRIu64 " major\n"
                "peak heap:   %" PRIu64 " bytes\n"
                "peak stack:  %zu bytes\n"
                "code:        %" PRIu64 " bytes\n",
                (double)nanoseconds / 1e9, (double)s->collection_nanoseconds / 1e9,
                (double)s->compile_nanoseconds / 1e9, heap_allocated(rt), s->minor_collections,
                s->major_collections, s->peak_heap ? s->peak_heap : heap_allocated(rt),
                stack_peak(rt), s->code_bytes);
}

int main(int count, char **arguments) {
  uint64_t start = nanoseconds_now();
  (void)setvbuf(stderr, NULL, _IOLBF, 0);
  struct command command;
  parse_command(&command, count, arguments);
  command.options.c_stack_budget = claim_c_stack();
  instance *rt = running = session_create(&command.options);
  int status = STATUS_UNCAUGHT;
  if (rt) {
    sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt}, NULL);
    status = command.subcommand ? command.subcommand->run(rt, &command) : run_command(rt, &command);
    if (command.shows_statistics) print_statistics(rt, nanoseconds_now() - start);
    (void)signal(SIGINT, SIG_DFL);
    instance_destroy(rt);
  } else {
    (void)fputs("ringtail: error: the system refuses the memory that is needed to start\n", stderr);
  }
  free_command(&command);
  return status;
}
