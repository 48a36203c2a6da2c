/* Makes diagnostics from conditions, and hands them to the writer of the chosen format. */
#include "report/diagnostic.h"

#include "builtins/printer.h"
#include "report/json.h"
#include "report/text.h"
#include "runtime/condition.h"

enum { IRRITANT_LENGTH = 200, IRRITANT_LIMIT = 20, MESSAGE_LENGTH = 2000 };

const char *severity_name(enum severity severity) {
  static const char *const names[] = {"error", "warning", "note"};
  return names[severity];
}

static const char *condition_message(instance *rt, struct arena *arena,
                                     const struct condition *condition) {
  const char *text = print_abbreviated(rt, condition->message, PRINT_DISPLAY, MESSAGE_LENGTH);
  value rest = condition->irritants;
  for (int count = 0; is_pair(rest) && count < IRRITANT_LIMIT; rest = cdr(rest), count++)
    text = arena_format(&rt->scratch, "%s %s", text,
                        print_abbreviated(rt, car(rest), PRINT_WRITE, IRRITANT_LENGTH));
  return arena_format(arena, "%s%s", text, is_pair(rest) ? " ..." : "");
}

/* Where the stack happened to run out is of no interest. The fault is the call that filled it. */
static void blame_recursion(struct arena *arena, struct diagnostic *diagnostic) {
  diagnostic->is_runaway = true;
  const struct history_step *call = history_commonest_call(&diagnostic->history);
  if (!call) return;
  if (call->span.source) diagnostic->span = call->span;
  diagnostic->hint = arena_format(
      arena, "this call in %s %s not a tail call, so every level of the recursion keeps a frame",
      history_step_name(call),
      call->stands_in ? "goes to a built-in procedure whose own call is" : "is");
}

struct diagnostic diagnostic_of_raised(instance *rt, struct arena *arena, value raised,
                                       value backtrace) {
  struct diagnostic diagnostic = {0};
  if (is_true(backtrace)) diagnostic.history = read_history(rt, arena, backtrace);
  diagnostic.span = diagnostic.history.span;
  if (!is_object(raised, OBJECT_CONDITION)) {
    diagnostic.message = arena_format(arena, "uncaught exception: %s",
                                      print_abbreviated(rt, raised, PRINT_WRITE, IRRITANT_LENGTH));
    return diagnostic;
  }
  const struct condition *condition = as_condition(raised);
  diagnostic.message = condition_message(rt, arena, condition);
  struct span span = condition_span(raised);
  if (span.source && !(span.source->built_in && diagnostic.span.source)) diagnostic.span = span;
  if (is_true(condition->hint))
    diagnostic.hint = arena_format(
        arena, "%s", print_abbreviated(rt, condition->hint, PRINT_DISPLAY, MESSAGE_LENGTH));
  if (is_true(condition->note))
    PUSH(arena, diagnostic.notes,
         (struct diagnostic_note){condition_span(condition->note),
                                  condition_message(rt, arena, as_condition(condition->note))});
  if (fixnum_value(condition->kind) == CONDITION_STACK) blame_recursion(arena, &diagnostic);
  return diagnostic;
}

struct writing {
  const struct diagnostic *diagnostic; /* or NULL for the failure in the roots */
  FILE *stream;
};

static void write_diagnostic(instance *rt, void *context) {
  const struct writing *writing = context;
  struct diagnostic diagnostic =
      writing->diagnostic ? *writing->diagnostic
                          : diagnostic_of_raised(rt, &rt->scratch, rt->roots[ROOT_CONDITION],
                                                 rt->roots[ROOT_BACKTRACE]);
  if (rt->options.error_format == ERROR_FORMAT_JSON)
    json_write_diagnostic(rt, &diagnostic, writing->stream);
  else
    text_write_diagnostic(rt, &diagnostic, writing->stream);
}

/* A diagnostic without a history is written without allocating. */
void diagnostic_write(instance *rt, const struct diagnostic *diagnostic, FILE *stream) {
  static const struct diagnostic no_memory = {.message = "out of memory"};
  if (!catch_conditions(rt, write_diagnostic, &(struct writing){diagnostic, stream}))
    write_diagnostic(rt, &(struct writing){&no_memory, stream});
  (void)fflush(stream);
}

void report_error(instance *rt, FILE *stream, const char *format, ...) {
  char message[2 * MESSAGE_LENGTH];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  diagnostic_write(rt, &(struct diagnostic){.message = message}, stream);
}

void report_failure(instance *rt, FILE *stream) { diagnostic_write(rt, NULL, stream); }
