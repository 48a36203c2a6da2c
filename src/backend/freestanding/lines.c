/* Lays out lines of C, and quotes lines of Scheme in comments. */
#include "backend/c/text.h"
#include "backend/freestanding/printer.h"

enum {
  LINE_WIDTH = 100,
  INDENTATION_LIMIT = 30, /* levels; it keeps the text in proportion to the source */
  QUOTATION_WIDTH = 80,
  CONTINUATION_INDENT = 4,
};

static void put_bytes(struct c_printer *p, const char *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) PUSH(p->t->arena, p->text, bytes[i]);
}

void put_text(struct c_printer *p, const char *text) { put_bytes(p, text, strlen(text)); }

const char *take_text(struct c_printer *p) {
  PUSH(p->t->arena, p->text, '\0');
  const char *text = p->text.items;
  memset(&p->text, 0, sizeof p->text);
  return text;
}

/* The last space that follows a comma or an operator, among the least nested in the second half of
 * `width` characters; or else NULL. */
static const char *find_break(const char *text, int width) {
  const char *best = NULL;
  int depth = 0, best_depth = 0;
  for (int i = 1; text[i] && (i <= width || !best); i++) {
    depth +=
        (text[i - 1] == '(' || text[i - 1] == '[') - (text[i - 1] == ')' || text[i - 1] == ']');
    bool is_break = text[i] == ' ' && strchr(",&|^+-*/=<>?:", text[i - 1]) && i > width / 4;
    if (is_break && (!best || depth <= best_depth)) {
      best = text + i;
      best_depth = depth;
    }
  }
  return best;
}

static int indentation_width(const struct c_printer *p) {
  return 2 * (p->indentation < INDENTATION_LIMIT ? p->indentation : INDENTATION_LIMIT);
}

static void put_indented(struct c_printer *p, int indentation, const char *text, size_t length) {
  for (int i = 0; i < indentation; i++) put_text(p, " ");
  put_bytes(p, text, length);
  put_text(p, "\n");
}

void put_line(struct c_printer *p, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = arena_format_list(p->t->arena, format, arguments);
  va_end(arguments);
  int indentation = indentation_width(p);
  for (const char *end; strnlen(text, LINE_WIDTH) + indentation >= LINE_WIDTH &&
                        (end = find_break(text, LINE_WIDTH - indentation));
       text = end + 1) {
    put_indented(p, indentation, text, (size_t)(end - text));
    indentation = indentation_width(p) + CONTINUATION_INDENT;
  }
  put_indented(p, indentation, text, strlen(text));
}

typedef ARRAY(uint32_t) offsets;

/* source_position reads from the start each time, which would make a long file take for ever. */
static const offsets *line_starts(struct translator *t, const struct source *source) {
  struct map_entry *entry = map_enter(&t->line_starts, (uintptr_t)source);
  if (entry->pointer) return entry->pointer;
  offsets *starts = entry->pointer = NEW(t->arena, offsets);
  PUSH(t->arena, *starts, 0);
  for (const char *at = source->text; at < source->text + source->length; at++)
    if (*at == '\n' || (*at == '\r' && at[1] != '\n'))
      PUSH(t->arena, *starts, at + 1 - source->text);
  return starts;
}

uint32_t line_number(struct c_printer *p, struct span span) {
  if (!span.source) return 0;
  const offsets *starts = line_starts(p->t, span.source);
  size_t low = 0, high = starts->count;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(starts->items[middle] <= span.start ? &low : &high) = middle;
  }
  return low + 1;
}

void put_source_line(struct c_printer *p, struct span span) {
  if (!span.source) return;
  uint32_t line = line_number(p, span);
  if (span.source == p->quoted.source && line == line_number(p, p->quoted)) return;
  p->quoted = span;
  const char *text = span.source->text + line_starts(p->t, span.source)->items[line - 1];
  text += strspn(text, " \t");
  size_t length = 0;
  while (length < QUOTATION_WIDTH && !strchr("\r\n", text[length])) length++;
  const char *name = span.source->name, *slash = strrchr(name, '/');
  if (slash) name = slash + 1;
  const char *place =
      span.source == p->t->source ? FORMAT(p, "%u: ", line) : FORMAT(p, "%s:%u: ", name, line);
  const char *quotation =
      FORMAT(p, "%s%.*s%s", place, (int)length, text, strchr("\r\n", text[length]) ? "" : "...");
  const char *comment =
      FORMAT(p, "/* %s */", c_comment_text(p->t->arena, quotation, strlen(quotation)));
  put_indented(p, indentation_width(p), comment, strlen(comment));
}
