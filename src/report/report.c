/* Writes an error's message, its place in the source, and its backtrace. */
#include "report/report.h"

#include "builtins/printer.h"
#include "report/history.h"
#include "runtime/condition.h"

enum { VALUE_TEXT_LIMIT = 200, MESSAGE_LIMIT = 2000, FRAME_LIMIT = 20 };

static const char *place_text(instance *rt, struct span span) {
  if (!span.source) return "(eval)";
  struct position position = source_position(span.source, span.start);
  return arena_format(&rt->scratch, "%s:%u:%u", span.source->name, position.line, position.column);
}

static const char *step_name(struct history_step step) {
  return is_symbol(step.procedure->name) ? symbol_name(step.procedure->name) : "lambda";
}

static void write_report(instance *rt, void *stream) {
  value raised = rt->roots[ROOT_CONDITION], backtrace = rt->roots[ROOT_BACKTRACE];
  struct history history = {0};
  if (is_true(backtrace)) history = read_history(rt, &rt->scratch, backtrace);
  bool is_condition = is_object(raised, OBJECT_CONDITION);
  struct span span =
      is_condition && condition_span(raised).source ? condition_span(raised) : history.span;
  (void)fprintf(stream, "%s: error: ", span.source ? place_text(rt, span) : "ringtail");
  if (!is_condition) {
    (void)fprintf(stream, "uncaught exception: %s\n",
                  print_abbreviated(rt, raised, PRINT_WRITE, VALUE_TEXT_LIMIT));
  } else {
    const struct condition *condition = as_condition(raised);
    (void)fputs(print_abbreviated(rt, condition->message, PRINT_DISPLAY, MESSAGE_LIMIT), stream);
    for (value rest = condition->irritants; is_pair(rest); rest = cdr(rest))
      (void)fprintf(stream, " %s", print_abbreviated(rt, car(rest), PRINT_WRITE, VALUE_TEXT_LIMIT));
    (void)fputc('\n', stream);
    if (is_true(condition->hint))
      (void)fprintf(stream, "hint: %s\n",
                    print_abbreviated(rt, condition->hint, PRINT_DISPLAY, MESSAGE_LIMIT));
  }
  if (history.frames.count) (void)fputs("backtrace, most recent call first:\n", stream);
  for (size_t i = 0; i < history.frames.count && i < FRAME_LIMIT; i++) {
    const struct history_frame *frame = &history.frames.items[i];
    if (!frame->at.procedure) continue;
    (void)fprintf(stream, "  #%zu %-12s %s\n", i, step_name(frame->at),
                  place_text(rt, frame->at.span));
    FOR_EACH (k, frame->tail_calls) {
      struct history_step step = frame->tail_calls.items[k];
      (void)fprintf(stream, "       tail-called by %-9s %s\n", step_name(step),
                    place_text(rt, step.span));
    }
  }
}

void report_failure(instance *rt, FILE *stream) {
  if (!catch_conditions(rt, write_report, stream))
    (void)fputs("ringtail: error: out of memory\n", stream);
}
