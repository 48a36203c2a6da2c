/* Writes a diagnostic as JSON. The keys that the contract names are always there; the others are
 * there only when they have something to say. */
#include "report/json.h"

#include <inttypes.h>
#include <unistr.h>

void json_write_string(const char *text, FILE *stream) {
  if (!text) {
    (void)fputs("null", stream);
    return;
  }
  (void)fputc('"', stream);
  for (const char *end = text + strlen(text); text < end;) {
    ucs4_t c;
    int size = u8_mbtouc(&c, (const uint8_t *)text, (size_t)(end - text));
    if (c == '"' || c == '\\')
      (void)fprintf(stream, "\\%c", (char)c);
    else if (c == '\n')
      (void)fputs("\\n", stream);
    else if (c < ' ' || (c >= 0x7f && c < 0xa0) || c == 0x2028 || c == 0x2029 || c == 0xfffd)
      (void)fprintf(stream, "\\u%04x", (unsigned)c);
    else
      (void)fwrite(text, 1, (size_t)size, stream);
    text += size;
  }
  (void)fputc('"', stream);
}

static void write_member(const char *before, const char *key, const char *text, FILE *stream) {
  (void)fprintf(stream, "%s\"%s\":", before, key);
  json_write_string(text, stream);
}

static void write_place(struct span span, FILE *stream) {
  if (!span.source) {
    (void)fputs(",\"file\":null,\"line\":null,\"column\":null", stream);
    return;
  }
  struct position position = source_position(span.source, span.start);
  write_member(",", "file", span.source->name, stream);
  (void)fprintf(stream, ",\"line\":%u,\"column\":%u", position.line, position.column);
}

/* The end is just past the last character. */
static void write_range(struct span span, FILE *stream) {
  write_place(span, stream);
  if (!span.source) return;
  struct position end = source_position(span.source, span.end);
  (void)fprintf(stream, ",\"end_line\":%u,\"end_column\":%u", end.line, end.column);
}

static void write_variables(instance *rt, value variables, FILE *stream) {
  for (value rest = variables; is_pair(rest); rest = cdr(rest)) {
    value item = cdr(car(rest));
    write_member(same(rest, variables) ? ",\"variables\":[{" : ",{", "name",
                 symbol_name(car(car(rest))), stream);
    write_member(",", "value", same(item, UNBOUND) ? NULL : history_argument_text(rt, item),
                 stream);
    (void)fputs(is_pair(cdr(rest)) ? "}" : "}]", stream);
  }
}

/* Leaves the object open. */
static void write_step(instance *rt, const char *before, const struct history_step *step,
                       FILE *stream) {
  (void)fputs(before, stream);
  write_member("{", "procedure", history_step_name(step), stream);
  write_place(step->span, stream);
  if (step->turn) (void)fprintf(stream, ",\"turn\":%" PRIu64, step->turn);
  if (step->cons_cycle) (void)fputs(",\"modulo_cons\":true", stream);
  write_variables(rt, step->variables, stream);
  if (!step->has_arguments) return;
  write_member(",", "called", history_callee_name(step), stream);
  (void)fputs(",\"arguments\":[", stream);
  for (value rest = step->arguments; is_pair(rest); rest = cdr(rest)) {
    json_write_string(history_argument_text(rt, car(rest)), stream);
    if (is_pair(cdr(rest))) (void)fputc(',', stream);
  }
  (void)fputc(']', stream);
}

/* Leaves the object open. */
static void write_frame(instance *rt, const char *before, const struct history_frame *frame,
                        FILE *stream) {
  write_step(rt, before, &frame->at, stream);
  (void)fputs(",\"tail_calls\":[", stream);
  FOR_EACH (i, frame->tail_calls) {
    const struct history_step *step = &frame->tail_calls.items[i];
    write_step(rt, i ? "," : "", step, stream);
    (void)fprintf(stream, ",\"loop\":%s}", step->loop ? "true" : "false");
  }
  (void)fprintf(stream, "],\"truncated\":%s", frame->truncated ? "true" : "false");
}

/* A gap is told by the frame before it, so that every item of the array is a frame. */
static void write_frames(instance *rt, const struct history *history, FILE *stream) {
  bool folds = history_depth(history) > HISTORY_UNFOLDED_DEPTH, is_open = false;
  (void)fputs(",\"frames\":[", stream);
  FOR_EACH (i, history->frames) {
    const struct history_frame *frame = &history->frames.items[i];
    if (!frame->at.procedure) {
      if (is_open && frame->count) (void)fprintf(stream, ",\"omitted\":%" PRIu64, frame->count);
      if (is_open && !frame->count) (void)fputs(",\"omitted\":null", stream);
      continue;
    }
    for (uint64_t left = folds ? 1 : frame->count; left; left--, is_open = true)
      write_frame(rt, is_open ? "}," : "", frame, stream);
    if (folds && frame->count > 1) (void)fprintf(stream, ",\"count\":%" PRIu64, frame->count);
  }
  (void)fputs(is_open ? "}]" : "]", stream);
}

void json_write_diagnostic(instance *rt, const struct diagnostic *diagnostic, FILE *stream) {
  write_member("{", "severity", severity_name(diagnostic->severity), stream);
  write_member(",", "message", diagnostic->message, stream);
  write_range(diagnostic->span, stream);
  if (diagnostic->hint) write_member(",", "hint", diagnostic->hint, stream);
  FOR_EACH (i, diagnostic->notes) {
    write_member(i ? ",{" : ",\"notes\":[{", "message", diagnostic->notes.items[i].message, stream);
    write_range(diagnostic->notes.items[i].span, stream);
    if (diagnostic->notes.items[i].history.frames.count)
      write_frames(rt, &diagnostic->notes.items[i].history, stream);
    (void)fputs(i + 1 == diagnostic->notes.count ? "}]" : "}", stream);
  }
  write_frames(rt, &diagnostic->history, stream);
  (void)fputs("}\n", stream);
}
