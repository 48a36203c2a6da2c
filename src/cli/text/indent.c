/* Conventional indentation. A body is two columns in, the arguments of a call are under the first
 * one, and the elements of any other list are under each other.
 *
 * A line depends only on the lines before it as they will be, so formatting twice changes nothing.
 */
#include "cli/text/outline.h"

/* Deeper lines stay at this column, so that the result grows no faster than the text. */
enum { WIDEST_INDENTATION = 200, NO_BODY = -1 };

/* Forms with a body, by how many parts come before it. A * stands for any ending. */
static const char *const body_forms[] = {
    " begin case-lambda delay delay-force match-lambda match-lambda* reset choose cond-expand"
    " with-output-to-string ",
    " def* lambda λ named-lambda curried when unless case let letrec letrec* let-* let*-* letrec-*"
    " fluid-let and-let* parameterize syntax-parameterize guard syntax-rules match match-let*"
    " match-letrec library call-with-* with-* test-group* shift reset-at stream-lambda ",
    " do receive syntax-case shift-at ",
};

static bool is_listed(const char *names, const char *word, size_t length) {
  for (const char *name = names + 1; *name; name += strcspn(name, " ") + 1) {
    size_t size = strcspn(name, " ");
    bool is_stem = name[size - 1] == '*';
    if (is_stem ? length >= size - 1 && !memcmp(name, word, size - 1)
                : length == size && !memcmp(name, word, size))
      return true;
  }
  return false;
}

static int parts_before_body(const struct outline *outline, const struct piece *list) {
  const struct piece *head = &outline->pieces.items[list->first[0]];
  const char *word = outline->text + head->start;
  size_t length = head->end - head->start;
  if (is_listed(" default* call-with-values with-exception-handler ", word, length)) return NO_BODY;
  bool is_named =
      list->first[1] != NO_PIECE && outline->pieces.items[list->first[1]].kind == PIECE_WORD;
  if (is_listed(" let let-tailrec* match-let stream-let ", word, length) && is_named) return 2;
  if (is_listed(" let** ", word, length)) return 1;
  for (int count = 0; count < (int)COUNT_OF(body_forms); count++)
    if (is_listed(body_forms[count], word, length)) return count;
  return NO_BODY;
}

struct layout {
  const struct outline *outline;
  uint32_t *columns; /* of each piece so far; of an opener, that of its parenthesis */
  bool *starts_line;
};

static uint32_t start_column(const struct layout *l, uint32_t index) {
  const struct piece *piece = &l->outline->pieces.items[index];
  return l->columns[index] - (piece->kind == PIECE_OPEN ? piece->end - piece->start - 1 : 0);
}

static bool has_operator(const struct outline *outline, const struct piece *list) {
  const struct piece *head = &outline->pieces.items[list->first[0]];
  char first = outline->text[head->start];
  return !list->is_quoted && list->end - list->start == 1 && head->kind == PIECE_WORD &&
         first != '#' && (first < '0' || first > '9');
}

/* For the datum at `position` in the list. */
static uint32_t indentation(const struct layout *l, uint32_t opener, uint32_t position) {
  if (opener == NO_PIECE) return 0;
  const struct piece *list = &l->outline->pieces.items[opener];
  uint32_t column = l->columns[opener];
  if (!position) return column + 1;
  if (!has_operator(l->outline, list)) return start_column(l, list->first[0]);
  int parts = parts_before_body(l->outline, list);
  bool is_beside = position > 1 && !l->starts_line[list->first[1]];
  if (parts == NO_BODY) return start_column(l, list->first[is_beside]);
  if (is_beside && (!parts || position <= (uint32_t)parts)) return start_column(l, list->first[1]);
  return position <= (uint32_t)parts ? column + 4 : column + 2;
}

static uint32_t column_after(const char *text, uint32_t start, uint32_t end, uint32_t column) {
  enum { TAB_WIDTH = 8 };
  for (; start < end; start++) {
    if (ends_line(text[start]))
      column = 0;
    else if (text[start] == '\t')
      column += TAB_WIDTH - column % TAB_WIDTH;
    else
      column += (text[start] & 0xc0) != 0x80;
  }
  return column;
}

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

static void respace(struct arena *arena, struct respacings *changes, const char *text,
                    struct respacing change) {
  uint32_t length = change.end - change.start;
  if (length != change.spaces || memchr(text + change.start, '\t', length))
    PUSH(arena, *changes, change);
}

/* Trims the lines that end in a gap between pieces. Gives where the last line in it starts, or
 * NO_PIECE if none does. */
static uint32_t trim_lines(struct arena *arena, struct respacings *changes, const char *text,
                           uint32_t start, uint32_t end) {
  uint32_t line = NO_PIECE;
  for (uint32_t at = start, blanks = start; at < end; at++) {
    if (is_blank(text[at])) continue;
    if (ends_line(text[at]) && changes)
      respace(arena, changes, text, (struct respacing){blanks, at, 0});
    if (ends_line(text[at])) line = at + 1;
    blanks = at + 1;
  }
  return line;
}

/* A comment with one semicolon may be the next line of one beside code. */
static bool stays(const struct outline *outline, const struct piece *piece) {
  const char *text = outline->text + piece->start;
  return piece->kind == PIECE_COMMENT && (piece->end - piece->start < 2 || text[1] != ';');
}

/* With no `changes`, it only finds the columns as they are. */
static struct layout lay_out_pieces(struct arena *arena, const struct outline *outline,
                                    struct respacings *changes) {
  const char *text = outline->text;
  size_t count = outline->pieces.count;
  struct layout l = {outline, NEW_ARRAY(arena, uint32_t, count), NEW_ARRAY(arena, bool, count)};
  uint32_t column = 0, at = 0;
  FOR_EACH (i, outline->pieces) {
    const struct piece *piece = &outline->pieces.items[i];
    uint32_t line = trim_lines(arena, changes, text, at, piece->start), blanks = piece->start;
    while (blanks > at && is_blank(text[blanks - 1])) blanks--;
    l.starts_line[i] = line != NO_PIECE || !i;
    column = column_after(text, at, piece->start, column);
    if (changes && l.starts_line[i] && !stays(outline, piece)) {
      column = indentation(&l, piece->parent, piece->position);
      if (column > WIDEST_INDENTATION) column = WIDEST_INDENTATION;
      respace(arena, changes, text, (struct respacing){blanks, piece->start, column});
    }
    l.columns[i] = column + (piece->kind == PIECE_OPEN ? piece->end - piece->start - 1 : 0);
    column = column_after(text, piece->start, at = piece->end, column);
  }
  trim_lines(arena, changes, text, at, outline->length);
  return l;
}

struct respacings format_outline(struct arena *arena, const struct outline *outline) {
  struct respacings changes = {0};
  lay_out_pieces(arena, outline, &changes);
  return changes;
}

uint32_t next_indentation(struct arena *arena, const struct outline *outline) {
  uint32_t opener = outline->innermost;
  if (opener == NO_PIECE || LAST(outline->pieces).is_unfinished) return 0;
  struct layout l = lay_out_pieces(arena, outline, NULL);
  uint32_t column = indentation(&l, opener, outline->pieces.items[opener].count);
  return column < WIDEST_INDENTATION ? column : WIDEST_INDENTATION;
}
