/* The lexical syntax of R7RS 7.1.1 and of R6RS chapter 4 together, and a script's first line.
 *
 * It is more generous than the report about identifiers: any run of characters that is not a
 * number is one, unless it holds a character that is almost surely a mistake.
 *
 * Two rules of R6RS would change what R7RS text means, and so hold only after #!r6rs: # ends a
 * word, and NEL and LS end a line. */
#include "syntax/lexer.h"

#include "builtins/character_names.h"
#include "builtins/number_text.h"
#include "runtime/condition.h"
#include "runtime/numeric_vector.h"
#include "runtime/object.h"
#include "runtime/symbol.h"

#include <stdarg.h>
#include <stdio.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

enum { END_OF_TEXT = -1, EXCERPT_LIMIT = 40, FIXNUM_DIGITS = 18, BYTE_ORDER_MARK = 0xfeff };

enum { NEXT_LINE = 0x85, LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };

enum byte_class { BYTE_WORD, BYTE_SPACE, BYTE_DELIMITER, BYTE_UNUSUAL };

/* clang-format off */
static const uint8_t byte_classes[256] = {
    [0 ... 8] = BYTE_UNUSUAL, ['\t' ... '\r'] = BYTE_SPACE, [14 ... 31] = BYTE_UNUSUAL,
    [' '] = BYTE_SPACE,       ['{'] = BYTE_UNUSUAL,         ['}'] = BYTE_UNUSUAL,
    ['('] = BYTE_DELIMITER,   [')'] = BYTE_DELIMITER,       ['['] = BYTE_DELIMITER,
    [']'] = BYTE_DELIMITER,   ['"'] = BYTE_DELIMITER,       [';'] = BYTE_DELIMITER,
    ['|'] = BYTE_DELIMITER,   ['\''] = BYTE_DELIMITER,      ['`'] = BYTE_DELIMITER,
    [','] = BYTE_DELIMITER,   ['#'] = BYTE_UNUSUAL,         [127 ... 255] = BYTE_UNUSUAL,
};
/* clang-format on */

noreturn void lexer_fail(struct lexer *lexer, struct bounds place, const char *hint,
                         const char *format, ...) {
  char message[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  lexer->supply->fail(lexer, place, hint, message);
  __builtin_unreachable();
}

const char *lexer_excerpt(struct lexer *lexer, struct bounds place) {
  const uint8_t *text = lexer->text + place.start;
  size_t length = place.end - place.start;
  bool cut = length > EXCERPT_LIMIT;
  if (cut)
    for (length = EXCERPT_LIMIT; (text[length] & 0xc0) == 0x80;) length--;
  return arena_format(&lexer->rt->scratch, "%.*s%s", (int)length, text, cut ? "..." : "");
}

static struct bounds since(const struct lexer *lexer, size_t start) {
  return (struct bounds){start, lexer->at};
}

static bool more(struct lexer *lexer) { return lexer->supply->more && lexer->supply->more(lexer); }

static inline int peek(struct lexer *lexer) {
  return lexer->at < lexer->length || more(lexer) ? lexer->text[lexer->at] : END_OF_TEXT;
}

static bool accept(struct lexer *lexer, int byte) {
  if (peek(lexer) != byte) return false;
  lexer->at++;
  return true;
}

static bool is_digit(int byte) { return byte >= '0' && byte <= '9'; }
static int ascii_lower(int byte) { return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte; }

static int hex_digit(int byte) {
  if (is_digit(byte)) return byte - '0';
  byte = ascii_lower(byte);
  return byte >= 'a' && byte <= 'f' ? byte - 'a' + 10 : -1;
}

/* Consumes the character that `peek` has seen the start of. */
static ucs4_t take_character(struct lexer *lexer) {
  size_t start = lexer->at;
  ucs4_t character = lexer->text[start];
  int size = 1;
  if (character >= 0x80) do {
      size = u8_mbtoucr(&character, lexer->text + start, lexer->length - start);
    } while (size == -2 && more(lexer));
  lexer->at += size > 0 ? size : 1;
  if (size > 0) return character;
  uint8_t byte = lexer->text[start];
  lexer_fail(lexer, since(lexer, start),
             start == 0 && byte >= 0xfe ? "the file looks like UTF-16; save it as UTF-8"
                                        : "save the file as UTF-8",
             "the byte 0x%02X is not UTF-8", byte);
}

static bool is_wide_space(ucs4_t character) {
  return character == BYTE_ORDER_MARK || uc_is_property_white_space(character);
}

/* Takes a character of class BYTE_UNUSUAL as part of a word. Gives false, having consumed
 * nothing, if it ends the word. */
static bool take_unusual(struct lexer *lexer) {
  size_t start = lexer->at;
  ucs4_t character = take_character(lexer);
  struct bounds place = since(lexer, start);
  if (character == '#' ? *lexer->is_r6rs : is_wide_space(character)) {
    lexer->at = start;
    return false;
  }
  if (character == '{' || character == '}')
    lexer_fail(lexer, place, "use parentheses", "%c is a reserved character", (int)character);
  if (character >= 0x2018 && character <= 0x201f)
    lexer_fail(lexer, place, character < 0x201c ? "use a straight '" : "use a straight \"",
               "unexpected curly quote %s", lexer_excerpt(lexer, place));
  if (character == 0)
    lexer_fail(lexer, place, "the file may be binary or UTF-16; save it as UTF-8",
               "unexpected NUL byte");
  bool joiner = character == 0x200c || character == 0x200d;
  if (!joiner &&
      uc_is_general_category_withtable(character, UC_CATEGORY_MASK_Cc | UC_CATEGORY_MASK_Cf))
    lexer_fail(lexer, place, NULL, "unexpected invisible character U+%04X", (unsigned)character);
  return true;
}

/* Moves to the next delimiter. */
static inline void skip_word(struct lexer *lexer) {
  for (;;) {
    const uint8_t *text = lexer->text;
    size_t at = lexer->at, length = lexer->length;
    while (at < length && byte_classes[text[at]] == BYTE_WORD) at++;
    lexer->at = at;
    if (at == length ? !more(lexer)
                     : byte_classes[text[at]] != BYTE_UNUSUAL || !take_unusual(lexer))
      return;
  }
}

/* Whether the text from `start` is `word`, which is in lower case. */
static bool spells(const struct lexer *lexer, size_t start, const char *word, bool any_case) {
  if (lexer->at - start != strlen(word)) return false;
  for (const uint8_t *text = lexer->text + start; *word; text++, word++)
    if ((any_case ? ascii_lower(*text) : *text) != *word) return false;
  return true;
}

static bool is_wide_line_ending(const struct lexer *lexer, ucs4_t character) {
  return *lexer->is_r6rs && (character == NEXT_LINE || character == LINE_SEPARATOR);
}

static void skip_line(struct lexer *lexer) {
  for (int byte; (byte = peek(lexer)) != END_OF_TEXT && byte != '\n' && byte != '\r';) {
    if (byte < 0x80) {
      lexer->at++;
      continue;
    }
    ucs4_t character = take_character(lexer);
    if (is_wide_line_ending(lexer, character == PARAGRAPH_SEPARATOR ? LINE_SEPARATOR : character))
      return;
  }
}

static void skip_block_comment(struct lexer *lexer, size_t start) {
  for (size_t depth = 1; depth > 0;) {
    if (peek(lexer) == END_OF_TEXT) {
      lexer->incomplete = true;
      lexer_fail(lexer, (struct bounds){start, start + 2}, "end it with |#", "unclosed comment");
    }
    ucs4_t character = take_character(lexer);
    if (character == '|' && accept(lexer, '#')) depth--;
    if (character == '#' && accept(lexer, '|')) depth++;
  }
}

static bool named_object(const struct lexer *lexer, size_t start, value *datum) {
  const struct {
    const char *spelling;
    value datum;
  } objects[] = {{"#!default", DEFAULT_OBJECT},
                 {"#!optional", OPTIONAL_MARK},
                 {"#!rest", REST_MARK},
                 {"#!eof", EOF_VALUE},
                 {"#!unspecific", UNSPECIFIED}};
  for (size_t i = 0; i < COUNT_OF(objects); i++) {
    *datum = objects[i].datum;
    if (spells(lexer, start, objects[i].spelling, true)) return true;
  }
  return false;
}

/* What follows a #!. Gives true if that is a datum, and no directive after all. */
static bool directive(struct lexer *lexer, size_t start, value *datum) {
  if (start == 0 && (peek(lexer) == '/' || peek(lexer) == ' ')) {
    skip_line(lexer);
    return false;
  }
  skip_word(lexer);
  if (lexer->textbook && named_object(lexer, start, datum)) return true;
  if (spells(lexer, start, "#!fold-case", true))
    *lexer->fold_case = true;
  else if (spells(lexer, start, "#!no-fold-case", true))
    *lexer->fold_case = false;
  else if (spells(lexer, start, "#!r6rs", false))
    *lexer->is_r6rs = true;
  else
    lexer_fail(lexer, since(lexer, start),
               "the directives are #!fold-case, #!no-fold-case and #!r6rs", "unknown directive %s",
               lexer_excerpt(lexer, since(lexer, start)));
  return false;
}

/* Passes the name of Racket's language for SICP, in its present or its older form. */
static bool sicp_language(struct lexer *lexer) {
  static const char *const lines[] = {"lang sicp", "lang planet neil/sicp"};
  for (size_t i = 0; i < COUNT_OF(lines); i++) {
    size_t length = strlen(lines[i]), end = lexer->at + length;
    if (end > lexer->length || memcmp(lexer->text + lexer->at, lines[i], length) != 0) continue;
    if (end < lexer->length && byte_classes[lexer->text[end]] == BYTE_WORD) continue;
    lexer->at = end;
    return true;
  }
  return false;
}

/* Adds a hexadecimal digit to a character's number, which stops growing once it is too big. */
static uint32_t add_hex_digit(uint32_t number, int digit) {
  return number > 0x10ffff ? number : number * 16 + digit;
}

static ucs4_t scalar_value(struct lexer *lexer, size_t start, uint32_t number) {
  if (number > 0x10ffff || (number >= 0xd800 && number <= 0xdfff))
    lexer_fail(lexer, since(lexer, start), NULL, "%s is not a Unicode character",
               lexer_excerpt(lexer, since(lexer, start)));
  return number;
}

static value character_literal(struct lexer *lexer, size_t start) {
  int first_byte = peek(lexer);
  if (first_byte == END_OF_TEXT) {
    lexer->incomplete = true;
    lexer_fail(lexer, since(lexer, start), NULL, "expected a character after #\\");
  }
  size_t name = lexer->at;
  ucs4_t first = take_character(lexer);
  if (first == '\r' && accept(lexer, '\n')) return make_char('\n');
  size_t after_first = lexer->at;
  if (byte_classes[first_byte] != BYTE_SPACE && byte_classes[first_byte] != BYTE_DELIMITER)
    skip_word(lexer);
  if (lexer->at == after_first) return make_char(first);

  for (size_t i = 0; i < COUNT_OF(character_names); i++)
    if (spells(lexer, name, character_names[i].name, *lexer->fold_case || lexer->textbook))
      return make_char(character_names[i].character);
  if (first == 'x' || first == 'X') {
    uint32_t number = 0;
    size_t at = after_first;
    for (; at < lexer->at && hex_digit(lexer->text[at]) >= 0; at++)
      number = add_hex_digit(number, hex_digit(lexer->text[at]));
    if (at == lexer->at) return make_char(scalar_value(lexer, start, number));
  }
  lexer_fail(lexer, since(lexer, start),
             "the names are alarm, backspace, delete, escape, newline, null, return, space and tab",
             "unknown character name %s", lexer_excerpt(lexer, since(lexer, start)));
}

/* A string or a symbol between bars, as it is being read. */
struct quoted {
  size_t start; /* of the opening mark */
  int mark;
  ARRAY(uint8_t) bytes;
};

static int peek_in_quoted(struct lexer *lexer, const struct quoted *quoted) {
  int byte = peek(lexer);
  if (byte != END_OF_TEXT) return byte;
  lexer->incomplete = true;
  lexer_fail(lexer, (struct bounds){quoted->start, quoted->start + 1}, NULL, "unclosed %s",
             quoted->mark == '"' ? "string" : "| in a symbol");
}

static void add_character(struct lexer *lexer, struct quoted *quoted, ucs4_t character) {
  uint8_t bytes[4] = {(uint8_t)character};
  int size = character < 0x80 ? 1 : u8_uctomb(bytes, character, sizeof bytes);
  for (int i = 0; i < size; i++) PUSH(&lexer->rt->scratch, quoted->bytes, bytes[i]);
}

static bool is_blank(const struct lexer *lexer, ucs4_t character) {
  return character == ' ' || character == '\t' ||
         (*lexer->is_r6rs && uc_is_general_category_withtable(character, UC_CATEGORY_MASK_Zs));
}

/* The next character, which stays unread; 0 at the end of the text. */
static ucs4_t peek_character(struct lexer *lexer) {
  size_t start = lexer->at;
  ucs4_t character = peek(lexer) == END_OF_TEXT ? 0 : take_character(lexer);
  lexer->at = start;
  return character;
}

static void skip_blanks(struct lexer *lexer) {
  while (is_blank(lexer, peek_character(lexer))) take_character(lexer);
}

static bool starts_line_ending(const struct lexer *lexer, ucs4_t character) {
  return character == '\n' || character == '\r' || is_wide_line_ending(lexer, character);
}

/* Takes the rest of a line ending, after its first character. */
static void finish_line_ending(struct lexer *lexer, ucs4_t first) {
  if (first != '\r' || accept(lexer, '\n')) return;
  if (*lexer->is_r6rs && peek_character(lexer) == NEXT_LINE) take_character(lexer);
}

static ucs4_t hex_escape(struct lexer *lexer, const struct quoted *quoted, size_t start) {
  size_t digits = lexer->at;
  uint32_t number = 0;
  for (int digit; (digit = hex_digit(peek_in_quoted(lexer, quoted))) >= 0; lexer->at++)
    number = add_hex_digit(number, digit);
  if (lexer->at == digits || !accept(lexer, ';'))
    lexer_fail(lexer, since(lexer, start), "as in \\x3bb;",
               "expected hexadecimal digits and a semicolon after \\x");
  return scalar_value(lexer, start, number);
}

static void line_continuation(struct lexer *lexer, const struct quoted *quoted, size_t start) {
  skip_blanks(lexer);
  peek_in_quoted(lexer, quoted);
  if (!starts_line_ending(lexer, peek_character(lexer)))
    lexer_fail(lexer, since(lexer, start), "write \\\\ for a backslash",
               "expected the end of the line after a backslash and white space");
  finish_line_ending(lexer, take_character(lexer));
  skip_blanks(lexer);
}

static ucs4_t escaped_character(struct lexer *lexer, const struct quoted *quoted, size_t start) {
  ucs4_t character = take_character(lexer);
  if (character == '"' || character == '|' || character == '\\') return character;
  if (character == 'x' || character == 'X') return hex_escape(lexer, quoted, start);
  for (size_t i = 0; i < COUNT_OF(character_names); i++)
    if (character != 0 && (ucs4_t)character_names[i].escape == character)
      return character_names[i].character;
  lexer_fail(lexer, since(lexer, start), "write \\\\ for a backslash", "unknown escape %s",
             lexer_excerpt(lexer, since(lexer, start)));
}

static value string_or_symbol(instance *rt, int mark, const uint8_t *bytes, size_t length) {
  const char *text = length ? (const char *)bytes : "";
  return mark == '"' ? string_from_utf8(rt, text, length) : symbol_intern(rt, text, length);
}

/* Reads to the closing mark. Plain ASCII that is all at hand needs no copy. */
static value quoted_text(struct lexer *lexer, size_t start, int mark) {
  const uint8_t *text = lexer->text;
  for (size_t at = start + 1; at < lexer->length; at++) {
    if (text[at] >= 0x80 || text[at] == '\\' || text[at] == '\r') break;
    if (text[at] != mark) continue;
    lexer->at = at + 1;
    return string_or_symbol(lexer->rt, mark, text + start + 1, at - start - 1);
  }

  struct arena_mark before = arena_mark(&lexer->rt->scratch);
  struct quoted quoted = {.start = start, .mark = mark};
  for (int byte; (byte = peek_in_quoted(lexer, &quoted)) != mark;) {
    size_t here = lexer->at;
    ucs4_t character = take_character(lexer);
    if (starts_line_ending(lexer, character) && (mark == '"' || !lexer->supply->more)) {
      /* In a string, or anywhere in a source, this is how the file ends its lines. */
      finish_line_ending(lexer, character);
      character = '\n';
    } else if (byte == '\\') {
      peek_in_quoted(lexer, &quoted);
      ucs4_t next = peek_character(lexer);
      if (is_blank(lexer, next) || starts_line_ending(lexer, next)) {
        line_continuation(lexer, &quoted, here);
        continue;
      }
      character = escaped_character(lexer, &quoted, here);
    }
    add_character(lexer, &quoted, character);
  }
  lexer->at++;
  value result = string_or_symbol(lexer->rt, mark, quoted.bytes.items, quoted.bytes.count);
  arena_release(&lexer->rt->scratch, before);
  return result;
}

static value folded_symbol(instance *rt, const uint8_t *text, size_t length) {
  /* Folding at most triples the size, so the library never needs memory of its own. */
  struct arena_mark before = arena_mark(&rt->scratch);
  size_t size = 3 * length + 1;
  uint8_t *folded = arena_allocate(&rt->scratch, size);
  if (!u8_casefold(text, length, NULL, NULL, folded, &size)) raise_out_of_memory(rt);
  value symbol = symbol_intern(rt, (const char *)folded, size);
  arena_release(&rt->scratch, before);
  return symbol;
}

static bool small_decimal(const uint8_t *text, size_t length, value *number) {
  if (length > FIXNUM_DIGITS) return false;
  int64_t sum = 0;
  for (size_t i = 0; i < length; i++) {
    if (!is_digit(text[i])) return false;
    sum = sum * 10 + (text[i] - '0');
  }
  *number = make_fixnum(sum);
  return length > 0;
}

/* Where the escape \x41 starts that the word at hand ends in, if a semicolon follows to complete
 * it. Otherwise gives the word's end. */
static size_t escape_at_end(struct lexer *lexer, size_t start) {
  size_t at = lexer->at;
  if (at == lexer->length || lexer->text[at] != ';') return at;
  while (at > start && hex_digit(lexer->text[at - 1]) >= 0) at--;
  bool is_escape = at < lexer->at && at >= start + 2 && !memcmp(lexer->text + at - 2, "\\x", 2);
  return is_escape ? at - 2 : lexer->at;
}

static value identifier(struct lexer *lexer, const uint8_t *text, size_t length) {
  return *lexer->fold_case ? folded_symbol(lexer->rt, text, length)
                           : symbol_intern(lexer->rt, (const char *)text, length);
}

/* R6RS's way to put any character in an identifier, as in two\x20;words. */
static value escaped_identifier(struct lexer *lexer, size_t start) {
  struct arena_mark before = arena_mark(&lexer->rt->scratch);
  struct quoted name = {.start = start};
  for (;;) {
    size_t escape = escape_at_end(lexer, start);
    while (start < escape) PUSH(&lexer->rt->scratch, name.bytes, lexer->text[start++]);
    if (escape == lexer->at) break;
    lexer->at = escape + 2;
    add_character(lexer, &name, hex_escape(lexer, &name, escape));
    start = lexer->at;
    skip_word(lexer);
  }
  value symbol = identifier(lexer, name.bytes.items, name.bytes.count);
  arena_release(&lexer->rt->scratch, before);
  return symbol;
}

struct numeral {
  const char *text;
  size_t length;
  value number;
};

static void parse_numeral(instance *rt, void *context) {
  struct numeral *numeral = context;
  numeral->number = number_parse(rt, numeral->text, numeral->length, 10);
}

/* With #e a short numeral can pass the limit on numbers, and that error too needs a place. */
static value number_since(struct lexer *lexer, size_t start) {
  struct numeral numeral = {(const char *)lexer->text + start, lexer->at - start, FALSE_VALUE};
  if (!catch_conditions(lexer->rt, parse_numeral, &numeral))
    lexer_fail(lexer, since(lexer, start), NULL, "the number %s is too large",
               lexer_excerpt(lexer, since(lexer, start)));
  return numeral.number;
}

/* Reads on through the mantissa widths of a number, as in 1.5|53+2|24i. Gives #f, having consumed
 * nothing, if the bar after the word starts a symbol, as it does in 1|2|. */
static value number_with_widths(struct lexer *lexer, size_t start) {
  size_t end = lexer->at;
  for (int part = 0; part < 2 && accept(lexer, '|') && is_digit(peek(lexer)); part++)
    skip_word(lexer);
  value number = lexer->at > end && peek(lexer) != '|' ? number_since(lexer, start) : FALSE_VALUE;
  if (!is_true(number)) lexer->at = end;
  return number;
}

static bool may_start_number(int byte) {
  return is_digit(byte) || byte == '+' || byte == '-' || byte == '.';
}

/* A number, an identifier or a dot. */
static enum token_kind word(struct lexer *lexer, size_t start, value *datum) {
  int after = lexer->at < lexer->length ? lexer->text[lexer->at] : ' ';
  if (after == ';' && escape_at_end(lexer, start) < lexer->at) {
    *datum = escaped_identifier(lexer, start);
    return TOKEN_ATOM;
  }
  if (after == '|' && may_start_number(lexer->text[start]) &&
      is_true(*datum = number_with_widths(lexer, start)))
    return TOKEN_ATOM;
  const uint8_t *text = lexer->text + start;
  size_t length = lexer->at - start;
  if (is_digit(text[0]) || (length > 1 && may_start_number(text[0]))) {
    if (small_decimal(text, length, datum)) return TOKEN_ATOM;
    *datum = number_parse(lexer->rt, (const char *)text, length, 10);
    if (is_true(*datum)) return TOKEN_ATOM;
  } else if (text[0] == '.') {
    return TOKEN_DOT;
  }
  *datum = identifier(lexer, text, length);
  return TOKEN_ATOM;
}

static value prefixed_number(struct lexer *lexer, size_t start) {
  if (lexer->at == start + 2 && accept(lexer, '#')) skip_word(lexer); /* a second prefix */
  value number = number_with_widths(lexer, start);
  if (!is_true(number)) number = number_since(lexer, start);
  if (!is_true(number))
    lexer_fail(lexer, since(lexer, start), NULL, "%s is not a number",
               lexer_excerpt(lexer, since(lexer, start)));
  return number;
}

static enum token_kind label(struct lexer *lexer, size_t start, value *datum) {
  while (is_digit(peek(lexer))) lexer->at++;
  if (!small_decimal(lexer->text + start + 1, lexer->at - start - 1, datum))
    lexer_fail(lexer, since(lexer, start), NULL, "a datum label has at most %d digits",
               FIXNUM_DIGITS);
  if (accept(lexer, '=')) return TOKEN_LABEL;
  if (accept(lexer, '#')) return TOKEN_REFERENCE;
  lexer_fail(lexer, since(lexer, start), NULL, "expected = or # after the datum label %s",
             lexer_excerpt(lexer, since(lexer, start)));
}

static enum token_kind abbreviation(struct lexer *lexer, const char *name, value *datum) {
  *datum = symbol_intern(lexer->rt, name, strlen(name));
  return TOKEN_ABBREVIATION;
}

static bool opens_numeric_vector(struct lexer *lexer, size_t start, value *datum) {
  bool is_r6rs = spells(lexer, start, "#vu8", true);
  for (enum element element = 0; element < NO_ELEMENT; element++) {
    *datum = make_fixnum(element);
    if (spells(lexer, start + 1 + is_r6rs, element_types[element].tag, true))
      return accept(lexer, '(');
  }
  return false;
}

/* What follows a #, other than a block comment or a directive. */
static enum token_kind sharp(struct lexer *lexer, size_t start, value *datum) {
  if (accept(lexer, '(')) return TOKEN_VECTOR;
  if (accept(lexer, ';')) return TOKEN_DATUM_COMMENT;
  if (accept(lexer, '\'')) return abbreviation(lexer, "syntax", datum);
  if (accept(lexer, '`')) return abbreviation(lexer, "quasisyntax", datum);
  if (accept(lexer, ','))
    return abbreviation(lexer, accept(lexer, '@') ? "unsyntax-splicing" : "unsyntax", datum);
  if (accept(lexer, '\\')) {
    *datum = character_literal(lexer, start);
    return TOKEN_ATOM;
  }
  int first = ascii_lower(peek(lexer));
  if (is_digit(first)) return label(lexer, start, datum);

  skip_word(lexer);
  struct bounds place = since(lexer, start);
  if (spells(lexer, start, "#t", true) || spells(lexer, start, "#true", true))
    *datum = TRUE_VALUE;
  else if (spells(lexer, start, "#f", true) || spells(lexer, start, "#false", true))
    *datum = FALSE_VALUE;
  else if (opens_numeric_vector(lexer, start, datum))
    return TOKEN_NUMERIC_VECTOR;
  else if (first > 0 && strchr("bodxei", first))
    *datum = prefixed_number(lexer, start);
  else if (spells(lexer, start, "#lang", false))
    lexer_fail(lexer, place, "remove the line; the only language that Ringtail knows is #lang sicp",
               "a #lang line is Racket's syntax, not Scheme's");
  else
    lexer_fail(lexer, place, NULL, "unknown syntax %s", lexer_excerpt(lexer, place));
  return TOKEN_ATOM;
}

static inline enum token_kind next_token(struct lexer *lexer, struct token *token) {
  for (;;) {
    const uint8_t *text = lexer->text;
    size_t start = lexer->at, length = lexer->length;
    while (start < length && byte_classes[text[start]] == BYTE_SPACE) start++;
    token->bounds.start = lexer->at = start;
    if (start == length) {
      if (more(lexer)) continue;
      return TOKEN_END;
    }
    lexer->at++;
    switch (text[start]) {
    case '(':
    case '[': return TOKEN_LIST;
    case ')':
    case ']': return TOKEN_CLOSE;
    case '\'': return abbreviation(lexer, "quote", &token->datum);
    case '`': return abbreviation(lexer, "quasiquote", &token->datum);
    case ',':
      return abbreviation(lexer, accept(lexer, '@') ? "unquote-splicing" : "unquote",
                          &token->datum);
    case '"':
    case '|': token->datum = quoted_text(lexer, start, text[start]); return TOKEN_ATOM;
    case ';': skip_line(lexer); break;
    case '#':
      if (accept(lexer, '|')) {
        skip_block_comment(lexer, start);
      } else if (accept(lexer, '!')) {
        if (directive(lexer, start, &token->datum)) return TOKEN_ATOM;
      } else if (!lexer->textbook || !sicp_language(lexer)) {
        return sharp(lexer, start, &token->datum);
      }
      break;
    default:
      lexer->at = start;
      skip_word(lexer);
      if (lexer->at > start) return word(lexer, start, &token->datum);
      take_character(lexer); /* white space beyond ASCII */
    }
  }
}

void lexer_next(struct lexer *lexer, struct token *token) {
  token->kind = next_token(lexer, token);
  token->bounds.end = lexer->at;
}
