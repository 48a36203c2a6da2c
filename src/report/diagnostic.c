/* Makes diagnostics from conditions, and hands them to the writer of the chosen format. */
#include "report/diagnostic.h"

#include "builtins/printer.h"
#include "report/json.h"
#include "report/text.h"
#include "runtime/condition.h"
#include "runtime/numeric_vector.h"
#include "runtime/object.h"
#include "runtime/record.h"
#include "runtime/syntax_object.h"

enum {
  BRIEF_LENGTH = 40,
  FORM_LENGTH = 60,
  IRRITANT_LENGTH = 200,
  IRRITANT_LIMIT = 20,
  MESSAGE_LENGTH = 2000
};

const char *severity_name(enum severity severity) {
  static const char *const names[] = {"error", "warning", "note"};
  return names[severity];
}

/* Or -1, if it is no sequence, or one so short that its length can be seen. */
static int64_t long_length(value v) {
  enum { FEW_ELEMENTS = 16, FEW_CHARACTERS = 100 };
  if (is_string(v)) return string_length(v) > FEW_CHARACTERS ? (int64_t)string_length(v) : -1;
  int64_t length = is_vector(v)           ? (int64_t)vector_length(v)
                   : is_numeric_vector(v) ? (int64_t)packed_of(v).count
                                          : list_length(v);
  return length > FEW_ELEMENTS ? length : -1;
}

/* What a program shows may all matter. To a built-in check, a long sequence's length matters most.
 */
static const char *irritant_text(instance *rt, const struct condition *condition, value irritant) {
  int64_t length = long_length(irritant);
  bool is_brief = length >= 0 && fixnum_value(condition->kind) == CONDITION_ERROR;
  const char *text =
      print_abbreviated(rt, irritant, PRINT_WRITE, is_brief ? BRIEF_LENGTH : IRRITANT_LENGTH);
  if (length < 0 || (!is_brief && strlen(text) < IRRITANT_LENGTH)) return text;
  return arena_format(&rt->scratch, "%s (length %lld)", text, (long long)length);
}

/* R6RS and older Schemes write (error 'who "message" irritant ...), with #f for nobody. */
static const char *message_text(instance *rt, value message, value *irritants) {
  const char *text = print_abbreviated(rt, message, PRINT_DISPLAY, MESSAGE_LENGTH);
  if ((is_true(message) && !is_symbol(message)) || !is_pair(*irritants) ||
      !is_string(car(*irritants)))
    return text;
  const char *proper = print_abbreviated(rt, car(*irritants), PRINT_DISPLAY, MESSAGE_LENGTH);
  *irritants = cdr(*irritants);
  if (!is_true(message)) return proper;
  bool has_colon = *text && text[strlen(text) - 1] == ':';
  return arena_format(&rt->scratch, "%s%s %s", text, has_colon ? "" : ":", proper);
}

static const char *condition_message(instance *rt, struct arena *arena,
                                     const struct condition *condition) {
  value rest = condition->irritants;
  const char *text = message_text(rt, condition->message, &rest);
  for (int count = 0; is_pair(rest) && count < IRRITANT_LIMIT; rest = cdr(rest), count++)
    text = arena_format(&rt->scratch, "%s %s", text, irritant_text(rt, condition, car(rest)));
  return arena_format(arena, "%s%s", text, is_pair(rest) ? " ..." : "");
}

static bool is_exactly(instance *rt, value component, enum standard_condition type) {
  return same(as_record(component)->type, standard_condition_type(rt, type));
}

/* "&http-error (status: 404)" */
static const char *component_text(instance *rt, value component) {
  const struct record_type *type = type_of_record(component);
  size_t count = (size_t)fixnum_value(type->field_count);
  const char *text = symbol_name(type->name);
  for (size_t i = 0; i < count && i < IRRITANT_LIMIT; i++)
    text = arena_format(
        &rt->scratch, "%s%s%s: %s", text, i ? ", " : " (",
        symbol_name(record_field_name(as_record(component)->type, i)),
        print_abbreviated(rt, as_record(component)->fields[i], PRINT_WRITE, IRRITANT_LENGTH));
  return arena_format(&rt->scratch, "%s%s%s", text, count > IRRITANT_LIMIT ? " ..." : "",
                      count ? ")" : "");
}

/* The components that say something which a report's usual first line would not. */
static const char *other_components(instance *rt, value condition, bool has_message) {
  const char *text = "";
  int count = 0;
  for (value rest = condition_components(rt, condition); is_pair(rest); rest = cdr(rest)) {
    value each = car(rest);
    if (is_exactly(rt, each, STANDARD_WHO) ||
        (has_message &&
         (is_exactly(rt, each, STANDARD_MESSAGE) || is_exactly(rt, each, STANDARD_IRRITANTS) ||
          is_exactly(rt, each, STANDARD_ERROR) || is_exactly(rt, each, STANDARD_ASSERTION) ||
          is_exactly(rt, each, STANDARD_SYNTAX))))
      continue;
    if (count++ == IRRITANT_LIMIT) return arena_format(&rt->scratch, "%s, ...", text);
    text = arena_format(&rt->scratch, "%s%s%s", text, *text ? ", " : "", component_text(rt, each));
  }
  return text;
}

/* A syntax violation ends with the form that is at fault. */
static const char *with_form(instance *rt, struct arena *arena, const char *text, value condition) {
  value violation =
      condition_component(rt, condition, standard_condition_type(rt, STANDARD_SYNTAX));
  if (!is_true(violation) || !is_exactly(rt, violation, STANDARD_SYNTAX)) return text;
  const value *fields = as_record(violation)->fields;
  value form = is_true(fields[1]) ? fields[1] : fields[0];
  if (!is_true(form)) return text;
  const char *last_word = strrchr(text, ' ');
  bool leads_on =
      (*text && text[strlen(text) - 1] == ':') || (last_word && !strcmp(last_word, " got"));
  return arena_format(arena, "%s%s %s", text, leads_on ? "" : ":",
                      print_abbreviated(rt, syntax_to_datum(rt, form), PRINT_WRITE, FORM_LENGTH));
}

static const char *compound_message(instance *rt, struct arena *arena, value condition) {
  value who = condition_field(rt, condition, STANDARD_WHO);
  bool has_message = !is_absent(condition_field(rt, condition, STANDARD_MESSAGE));
  const char *others = other_components(rt, condition, has_message);
  const char *text =
      has_message ? condition_message(rt, arena, as_condition(condition))
                  : arena_format(arena, "uncaught condition%s%s", *others ? ": " : "", others);
  if (has_message) text = with_form(rt, arena, text, condition);
  if (has_message && *others) text = arena_format(arena, "%s [%s]", text, others);
  if (is_absent(who) || !is_true(who)) return text;
  return arena_format(arena, "%s: %s", print_abbreviated(rt, who, PRINT_DISPLAY, IRRITANT_LENGTH),
                      text);
}

/* Where the stack happened to run out is of no interest. The fault is the call that filled it. */
static void blame_recursion(struct arena *arena, struct diagnostic *diagnostic) {
  diagnostic->is_runaway = true;
  const struct history_step *call = history_commonest_call(&diagnostic->history);
  if (!call || diagnostic->hint) return;
  if (call->span.source) diagnostic->span = call->span;
  diagnostic->hint = arena_format(
      arena, "this call in %s %s not a tail call, so every level of the recursion keeps a frame",
      history_step_name(call),
      call->stands_in ? "goes to a built-in procedure whose own call is" : "is");
}

void diagnostic_add_notes(instance *rt, struct arena *arena, struct diagnostic *diagnostic,
                          value note) {
  for (; is_true(note); note = as_condition(note)->note) {
    const struct condition *condition = as_condition(note);
    struct diagnostic_note added = {.span = condition_span(note),
                                    .message = condition_message(rt, arena, condition)};
    if (is_true(condition->backtrace))
      added.history = read_history(rt, arena, condition->backtrace);
    if (!added.span.source) added.span = added.history.span;
    PUSH(arena, diagnostic->notes, added);
  }
}

struct diagnostic diagnostic_of_raised(instance *rt, struct arena *arena, value raised,
                                       value backtrace) {
  struct diagnostic diagnostic = {0};
  /* What a transformer raised has stopped an expansion, but has a backtrace all the same. */
  if (!is_true(backtrace) && is_object(raised, OBJECT_CONDITION))
    backtrace = as_condition(raised)->backtrace;
  if (is_true(backtrace)) diagnostic.history = read_history(rt, arena, backtrace);
  diagnostic.span = diagnostic.history.span;
  raised = as_error_object(rt, raised);
  if (!is_object(raised, OBJECT_CONDITION)) {
    diagnostic.message = arena_format(arena, "uncaught exception: %s",
                                      print_abbreviated(rt, raised, PRINT_WRITE, IRRITANT_LENGTH));
    return diagnostic;
  }
  const struct condition *condition = as_condition(raised);
  diagnostic.message = is_compound_condition(raised) ? compound_message(rt, arena, raised)
                                                     : condition_message(rt, arena, condition);
  struct span span = condition_span(raised);
  if (span.source && !(span.source->built_in && diagnostic.span.source)) diagnostic.span = span;
  if (is_true(condition->hint))
    diagnostic.hint = arena_format(
        arena, "%s", print_abbreviated(rt, condition->hint, PRINT_DISPLAY, MESSAGE_LENGTH));
  diagnostic_add_notes(rt, arena, &diagnostic, condition->note);
  if (!diagnostic.span.source && diagnostic.notes.count == 1)
    diagnostic.span = POP(diagnostic.notes).span;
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
