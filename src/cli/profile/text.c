/* Writes a profile as tables for people, or as folded stacks for other tools. */
#include "cli/profile/profile.h"

#include <inttypes.h>
#include <unistr.h>
#include <uniwidth.h>

enum { ROW_LIMIT = 20, NAME_WIDTH = 24, EXCERPT_LENGTH = 60, NANOSECONDS_PER_COUNT = 1000 };

/* In percent, of what has a row in the tables and in the tree. */
#define LEAST_LISTED 0.05
#define LEAST_IN_TREE 1.0

const char *weight_text(struct profile *p, uint64_t weight) {
  static const char *const units[][4] = {{"ns", "µs", "ms", "s"}, {"B", "kB", "MB", "GB"}};
  double amount = (double)weight;
  size_t unit = 0;
  for (; amount >= 999.5 && unit + 1 < COUNT_OF(*units); unit++) amount /= 1000;
  int decimals = !unit || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
  return arena_format(&p->arena, "%.*f %s", decimals, amount, units[p->is_of_allocation][unit]);
}

double share_of(const struct profile *p, uint64_t weight) {
  return p->root.total ? 100.0 * (double)weight / (double)p->root.total : 0;
}

const char *line_text(struct profile *p, struct span span) {
  if (!span.source) return "";
  return arena_format(&p->arena, "%s:%u", span.source->name,
                      source_position(span.source, span.start).line);
}

/* A control character would break the line, and a `separator` the format. */
static void put_plain(const char *text, size_t length, char separator, FILE *stream) {
  for (size_t i = 0; i < length; i++)
    (void)fputc((uint8_t)text[i] < ' ' ? ' ' : text[i] == separator ? ':' : text[i], stream);
}

static void put_padded(const char *text, FILE *stream) {
  put_plain(text, strlen(text), '\0', stream);
  int padding = NAME_WIDTH - u8_strwidth((const uint8_t *)text, "UTF-8");
  (void)fprintf(stream, "%*s ", padding > 0 ? padding : 0, "");
}

static void put_subjects(struct profile *p, FILE *stream) {
  (void)fputs("\n   self   total  procedure\n", stream);
  size_t rows = 0;
  for (size_t i = 0; i < p->subjects.count && rows < ROW_LIMIT; i++) {
    const struct subject *subject = p->subjects.items[i];
    if (share_of(p, subject->total) < LEAST_LISTED) continue;
    (void)fprintf(stream, "%6.1f%% %6.1f%%  ", share_of(p, subject->self),
                  share_of(p, subject->total));
    if (subject->span.source) put_padded(subject->name, stream);
    const char *last = subject->span.source ? line_text(p, subject->span) : subject->name;
    put_plain(last, strlen(last), '\0', stream);
    (void)fputc('\n', stream);
    rows++;
  }
}

static void put_lines(struct profile *p, FILE *stream) {
  if (p->lines.count) (void)fputs("\n   self  line\n", stream);
  for (size_t i = 0; i < p->lines.count && i < ROW_LIMIT; i++) {
    const struct profiled_line *line = p->lines.items[i];
    if (share_of(p, line->weight) < LEAST_LISTED) break;
    (void)fprintf(stream, "%6.1f%%  ", share_of(p, line->weight));
    put_padded(line_text(p, line->span), stream);
    struct position position = source_position(line->span.source, line->span.start);
    const char *text = line->span.source->text + position.line_start;
    text += strspn(text, " \t");
    size_t whole = (size_t)(line->span.source->text + position.line_end - text);
    size_t length = whole > EXCERPT_LENGTH ? EXCERPT_LENGTH : whole;
    while ((text[length] & 0xc0) == 0x80 && length) length--;
    put_plain(text, length, '\0', stream);
    (void)fputs(length < whole ? "...\n" : "\n", stream);
  }
}

static const char *node_name(struct profile *p, const struct stack_node *node) {
  const struct subject *subject = node->subject;
  if (strcmp(subject->name, "lambda") != 0 || !subject->span.source) return subject->name;
  return arena_format(&p->arena, "lambda@%s", line_text(p, subject->span));
}

static void put_tree(struct profile *p, const struct stack_node *parent, FILE *stream) {
  FOR_EACH (i, parent->children) {
    const struct stack_node *node = parent->children.items[i];
    if (share_of(p, node->total) < LEAST_IN_TREE) break;
    (void)fprintf(stream, "%6.1f%%  %*s%s", share_of(p, node->total), 2 * (int)parent->depth, "",
                  node->is_tail_called ? "-> " : "");
    const char *name = node_name(p, node);
    put_plain(name, strlen(name), '\0', stream);
    (void)fputc('\n', stream);
    put_tree(p, node, stream);
  }
}

void write_profile_text(struct profile *p, FILE *stream) {
  (void)fprintf(stream, "%s %s, in %" PRIu64 " sample%s\n", weight_text(p, p->root.total),
                p->is_of_allocation ? "allocated" : "of processor time", p->sample_count,
                p->sample_count == 1 ? "" : "s");
  if (!p->root.total) return;
  put_subjects(p, stream);
  put_lines(p, stream);
  (void)fputs("\n  total  calls, with -> for a tail call\n", stream);
  put_tree(p, &p->root, stream);
}

static void put_path(struct profile *p, const struct stack_node *node, FILE *stream) {
  if (node->parent->subject) {
    put_path(p, node->parent, stream);
    (void)fputc(';', stream);
  }
  struct arena_mark mark = arena_mark(&p->arena);
  const char *name = node_name(p, node);
  put_plain(name, strlen(name), ';', stream);
  arena_release(&p->arena, mark);
}

static void put_stacks(struct profile *p, const struct stack_node *node, FILE *stream) {
  uint64_t count = p->is_of_allocation ? node->self : node->self / NANOSECONDS_PER_COUNT;
  if (count) {
    put_path(p, node, stream);
    (void)fprintf(stream, " %" PRIu64 "\n", count);
  }
  FOR_EACH (i, node->children) put_stacks(p, node->children.items[i], stream);
}

void write_profile_folded(struct profile *p, FILE *stream) { put_stacks(p, &p->root, stream); }
