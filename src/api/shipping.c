/* Runs a bundle, with or without its C, and writes that C.
 *
 * Each begins in a fresh instance that has only the bundle to go on. Reading it gives the same root
 * slots to the same globals and constants in any process, so the C can refer to them by number. */
#include "api/shipping.h"

#include "api/process.h"
#include "api/session.h"
#include "archive/shipped.h"
#include "backend/c/emitted.h"
#include "report/diagnostic.h"
#include "runtime/condition.h"
#include "syntax/expander.h"
#include "system/system.h"

#include <signal.h>
#include <stdlib.h>

/* An instance that is set up as a bundle says, and what is made in it. */
struct shipment {
  struct bundle bundle;
  const char **names;
  struct arena arena;
  FILE *out;
};

void take_delivery(instance *rt) {
  struct shipped *shipped = shipped_read(rt);
  const struct emitted_program *emitted = rt->options.bundle->emitted;
  shipped->slot_count = rt->units->slot_count;
  if (emitted) {
    shipped->emitted_forms = unit_keep(rt->compiler->unit, link_emitted_program(rt, emitted));
    return;
  }
  shipped_read_trees(rt);
  rt->has_whole_program = shipped->is_whole;
  FOR_EACH (i, shipped->forms)
    queue_form(rt, shipped->forms.items[i].node, shipped->forms.items[i].unit);
}

static instance *open_shipment(struct shipment *shipment, struct options options, bool as_c) {
  shipment->names = calloc(bundle_record_count(&shipment->bundle), sizeof *shipment->names);
  if (!shipment->names) {
    perror("ringtail: error");
    return NULL;
  }
  bundle_read_options(&shipment->bundle, &options, shipment->names);
  if (as_c) options.engine = ENGINE_PORTABLE;
  return shipment->arena.rt = process_session(options);
}

static void close_shipment(struct shipment *shipment) {
  if (shipment->arena.rt) {
    arena_free(&shipment->arena);
    instance_destroy(shipment->arena.rt);
  }
  free(shipment->names);
}

static void write_c(instance *rt, void *context) {
  struct shipment *shipment = context;
  const struct shipped *shipped = shipped_program(rt);
  struct plan plan = {.arena = &shipment->arena, .first_slot = shipped->slot_count};
  make_plan(rt, &plan, take_forms_in_order);
  write_emitted_program(shipment->out, &plan, shipment->bundle.bytes.items,
                        shipment->bundle.bytes.count);
  if (shipped->is_whole) return;
  struct diagnostic warning = {
      .severity = SEVERITY_WARNING,
      .message = "this file has no import and mentions eval or load, so it will be interpreted",
      .span = {.source = bundle_program(rt)},
      .hint = "begin it with an import to have it compiled to C"};
  diagnostic_write(rt, &warning, stderr);
}

int emit_bundle(const struct bundle *bundle, FILE *out) {
  struct shipment shipment = {.bundle = *bundle, .out = out};
  instance *rt = open_shipment(&shipment, default_options(), true);
  int status = rt ? 0 : STATUS_UNCAUGHT;
  if (rt && !catch_conditions(rt, write_c, &shipment)) {
    rt->roots[ROOT_BACKTRACE] = FALSE_VALUE;
    status = conclude(rt, OUTCOME_REFUSED);
  }
  close_shipment(&shipment);
  return status;
}

static int refuse_other_build(const char *command) {
  (void)fprintf(stderr,
                "%s: error: this program's C was made by a different build of Ringtail from the "
                "libringtail that it runs with; run `ringtail emit-c` again\n",
                command);
  return STATUS_UNCAUGHT;
}

struct start {
  value forms;
  const struct source *script; /* unless the program was expanded whole */
};

static void prepare(instance *rt, void *context) {
  struct start *start = context;
  const struct shipped *shipped = shipped_program(rt);
  start->script = shipped->is_whole ? NULL : bundle_program(rt);
  start->forms =
      rt->options.bundle->emitted ? constant_value(rt, shipped->emitted_forms) : take_forms(rt);
}

static enum outcome run_shipment(instance *rt) {
  struct start start;
  rt->roots[ROOT_BACKTRACE] = FALSE_VALUE;
  if (!catch_conditions(rt, prepare, &start)) return OUTCOME_REFUSED;
  value result;
  enum outcome outcome = run_forms(rt, start.forms, &result);
  return outcome == OUTCOME_RETURNED && start.script ? run_each_form(rt, start.script, &result)
                                                     : outcome;
}

static const char *command_name(struct launch launch) {
  return launch.count ? launch.arguments[0] : "ringtail";
}

/* The first argument is only a name if the executable was found on the PATH. */
static const char *executable_path(struct launch launch) {
  if (process_executable_path()) return process_executable_path();
  return launch.count ? launch.arguments[0] : NULL;
}

int run_bundle(const struct bundle *bundle, struct launch launch) {
  const char *fault = bundle_fault(bundle);
  if (fault) {
    (void)fprintf(stderr, "%s: error: the program within this executable %s\n",
                  command_name(launch), fault);
    return STATUS_UNCAUGHT;
  }
  struct shipment shipment = {.bundle = *bundle};
  struct options options = default_options();
  options.command_line = (const char *const *)launch.arguments;
  options.command_line_count = (size_t)launch.count;
  options.script = executable_path(launch);
  instance *rt = *launch.running = open_shipment(&shipment, options, bundle->emitted);
  int status = STATUS_UNCAUGHT;
  if (rt) {
    process_watch_signals(launch.interrupt);
    status = conclude(rt, run_shipment(rt));
    process_stop_watching(rt);
  }
  close_shipment(&shipment);
  return status;
}

int ringtail_run_emitted(const struct emitted_program *program, int count, char **arguments,
                         instance *volatile *running, void (*interrupt)(int)) {
  struct launch launch = {count, arguments, running, interrupt};
  (void)setvbuf(stderr, NULL, _IOLBF, 0);
  if (program->interface != build_digest) return refuse_other_build(command_name(launch));
  struct bundle bundle = {.bytes = {(char *)program->bundle, program->bundle_length, 0},
                          .emitted = program};
  return run_bundle(&bundle, launch);
}

void ringtail_interrupt_emitted(instance *rt, int signal_number) {
  process_take_signal(rt, signal_number);
}
