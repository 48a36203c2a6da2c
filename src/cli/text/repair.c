/* Mends text that is being typed, so that the rest of it can still be analysed.
 *
 * A list that lacks its closer is taken to end before the first line that is indented no further
 * than its opener. What cannot be mended is blanked. */
#include "cli/text/outline.h"

struct open_list {
  uint32_t column;
  char closer;
};

struct mender {
  const struct outline *outline;
  const char *shown;
  struct repair result;
  uint32_t copied;
  ARRAY(struct open_list) open;
};

static void copy_up_to(struct mender *m, uint32_t end) {
  memcpy(m->result.code + m->result.length, m->outline->text + m->copied, end - m->copied);
  memcpy(m->result.shown + m->result.length, m->shown + m->copied, end - m->copied);
  m->result.length += end - m->copied;
  m->copied = end;
}

static void insert(struct mender *m, char c) {
  m->result.code[m->result.length] = c;
  m->result.shown[m->result.length++] = INSERTED;
}

static bool lacks_datum(const struct outline *outline, const struct piece *piece) {
  return piece->kind == PIECE_PREFIX &&
         (piece == &LAST(outline->pieces) || piece[1].kind == PIECE_CLOSE);
}

static struct repair balance(struct arena *arena, const struct outline *outline,
                             const char *shown) {
  size_t missing = 0;
  for (uint32_t i = outline->innermost; i != NO_PIECE; i = outline->pieces.items[i].parent)
    missing++;
  size_t room = outline->length + missing + sizeof "\n";
  struct mender m = {
      outline, shown, {arena_allocate(arena, room), arena_allocate(arena, room), 0}, 0, {0}};
  uint32_t line = 0, at = 0;
  FOR_EACH (i, outline->pieces) {
    const struct piece *piece = &outline->pieces.items[i];
    for (; at < piece->start; at++)
      if (ends_line(outline->text[at])) line = at + 1;
    bool starts_line = line > m.copied && piece->kind != PIECE_CLOSE;
    copy_up_to(&m, piece->start);
    for (; starts_line && missing && m.open.count && LAST(m.open).column >= piece->start - line;
         missing--)
      insert(&m, POP(m.open).closer);
    char *copy = m.result.code + m.result.length;
    copy_up_to(&m, piece->end);
    if (lacks_datum(outline, piece) || (piece->kind == PIECE_CLOSE && !m.open.count))
      memset(copy, ' ', piece->end - piece->start);
    else if (piece->kind == PIECE_CLOSE)
      *copy = POP(m.open).closer;
    else if (piece->kind == PIECE_OPEN)
      PUSH(arena, m.open, (struct open_list){piece->start - line, *copy == '[' ? ']' : ')'});
  }
  copy_up_to(&m, outline->length);
  if (m.open.count) insert(&m, '\n');
  for (; m.open.count && missing; missing--) insert(&m, POP(m.open).closer);
  return m.result;
}

struct repair repair_outline(struct arena *arena, const struct outline *outline,
                             const char *shown) {
  if (!outline->pieces.count || !LAST(outline->pieces).is_unfinished)
    return balance(arena, outline, shown);
  /* A quote is missing. Every string after it is inside out, and the first such one spans lines. */
  const struct piece *piece = outline->pieces.items;
  while (!piece->is_unfinished &&
         (piece->kind != PIECE_STRING ||
          !memchr(outline->text + piece->start, '\n', piece->end - piece->start)))
    piece++;
  char *text = arena_copy(arena, outline->text, outline->length);
  memset(text + piece->start, ' ', strcspn(text + piece->start, "\r\n"));
  struct outline again = make_outline(arena, text, outline->length);
  if (again.pieces.count && LAST(again.pieces).is_unfinished) {
    uint32_t start = POP(again.pieces).start;
    memset(text + start, ' ', again.length - start);
  }
  return balance(arena, &again, shown);
}
