/* Draws a profile as a flame graph: an SVG file with no script, whose boxes have tooltips. */
#include "cli/profile/profile.h"

#include <unistr.h>
#include <uniwidth.h>

enum {
  WIDTH = 1000,
  MARGIN = 10,
  ROW_HEIGHT = 20,
  HEADER_HEIGHT = 58,
  LABEL_INSET = 4,
  BASELINE = 14,
  KEY_WIDTH = 150,
};

#define COLUMN_WIDTH 7.3 /* of a character */
#define NARROWEST_BOX 0.3

static const char style[] =
    "<style>\n"
    "text { font: 12px monospace; fill: #1a1a1a; pointer-events: none }\n"
    ".title { font-size: 15px; font-weight: bold }\n"
    "g rect { stroke: #fff; stroke-width: 0.5 } g:hover rect { stroke: #000 }\n"
    ".call { fill: #f5b15c } .tail { fill: #7cc4ea } .apart { fill: #cfcfcf }\n"
    "</style>\n";

/* Writes at most so many columns of it. What XML cannot hold is replaced. */
static void put_escaped(const char *text, int columns, FILE *stream) {
  bool is_cut = u8_strwidth((const uint8_t *)text, "UTF-8") > columns;
  for (const char *end = text + strlen(text); text < end;) {
    ucs4_t c;
    int size = u8_mbtouc(&c, (const uint8_t *)text, (size_t)(end - text));
    columns -= uc_width(c, "UTF-8") > 1 ? 2 : 1;
    if (is_cut && columns < 1) break;
    if (c < ' ' || (c >= 0xfffd && c <= 0xffff))
      (void)fputs("&#xfffd;", stream);
    else if (c == '<' || c == '>' || c == '&')
      (void)fputs(c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;", stream);
    else
      (void)fwrite(text, 1, (size_t)size, stream);
    text += size;
  }
  if (is_cut) (void)fputs("…", stream);
}

static double width_of(const struct profile *p, const struct stack_node *node) {
  return share_of(p, node->total) / 100 * (WIDTH - 2 * MARGIN);
}

static uint32_t height_of(const struct profile *p, const struct stack_node *node) {
  uint32_t height = node->depth;
  for (size_t i = 0; i < node->children.count; i++) {
    if (width_of(p, node->children.items[i]) < NARROWEST_BOX) break;
    uint32_t child = height_of(p, node->children.items[i]);
    if (child > height) height = child;
  }
  return height;
}

/* A tail call has round corners too, for those who cannot tell the colours apart. */
static void put_box(const char *kind, double x, int y, double width, FILE *stream) {
  (void)fprintf(stream, "<rect class=\"%s\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\"%s/>",
                kind, x, y, width, ROW_HEIGHT - 1, strcmp(kind, "tail") ? "" : " rx=\"7\"");
}

static void put_label(const char *text, double x, int y, double width, FILE *stream) {
  int columns = (int)((width - 2 * LABEL_INSET) / COLUMN_WIDTH);
  if (columns < 3) return;
  (void)fprintf(stream, "<text x=\"%.1f\" y=\"%d\">", x + LABEL_INSET, y + BASELINE);
  put_escaped(text, columns, stream);
  (void)fputs("</text>", stream);
}

static void put_children(struct profile *p, const struct stack_node *parent, double x, int y,
                         FILE *stream) {
  FOR_EACH (i, parent->children) {
    const struct stack_node *node = parent->children.items[i];
    const struct subject *subject = node->subject;
    double width = width_of(p, node);
    if (width < NARROWEST_BOX) break;
    (void)fputs("<g><title>", stream);
    put_escaped(arena_format(&p->arena, "%s%s%s%s: %s, %.1f%%", subject->name,
                             subject->span.source ? " " : "", line_text(p, subject->span),
                             node->is_tail_called ? ", tail-called" : "",
                             weight_text(p, node->total), share_of(p, node->total)),
                INT32_MAX, stream);
    (void)fputs("</title>", stream);
    put_box(subject->is_apart      ? "apart"
            : node->is_tail_called ? "tail"
                                   : "call",
            x, y, width, stream);
    put_label(subject->name, x, y, width, stream);
    (void)fputs("</g>\n", stream);
    put_children(p, node, x, y - ROW_HEIGHT, stream);
    x += width;
  }
}

void write_profile_svg(struct profile *p, const char *title, FILE *stream) {
  static const char *const key[][2] = {
      {"call", "called"}, {"tail", "tail-called"}, {"apart", "Ringtail's own"}};
  int height = HEADER_HEIGHT + (int)height_of(p, &p->root) * ROW_HEIGHT + MARGIN;
  (void)fprintf(stream,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                "viewBox=\"0 0 %d %d\">\n%s<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
                "<text class=\"title\" x=\"%d\" y=\"%d\">",
                WIDTH, height, WIDTH, height, style, MARGIN, ROW_HEIGHT);
  put_escaped(arena_format(&p->arena, "%s: %s %s", title, weight_text(p, p->root.total),
                           p->is_of_allocation ? "allocated" : "of processor time"),
              INT32_MAX, stream);
  (void)fputs("</text>\n", stream);
  for (size_t i = 0; i < COUNT_OF(key); i++) {
    double x = MARGIN + (double)(i * KEY_WIDTH);
    put_box(key[i][0], x, ROW_HEIGHT + MARGIN, ROW_HEIGHT, stream);
    put_label(key[i][1], x + ROW_HEIGHT, ROW_HEIGHT + MARGIN, KEY_WIDTH - ROW_HEIGHT, stream);
    (void)fputc('\n', stream);
  }
  put_children(p, &p->root, MARGIN, height - MARGIN - ROW_HEIGHT, stream);
  (void)fputs("</svg>\n", stream);
}
