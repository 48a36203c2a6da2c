/* Escapes text for C's string literals and comments. */
#include "backend/c/text.h"

#include <stdio.h>

enum { LONGEST_ESCAPE = 4 };

static bool is_printable(uint8_t byte) { return byte >= ' ' && byte <= '~'; }

/* An octal escape ends after three digits, whereas a hexadecimal one would take in what follows. */
const char *c_string_literal(struct arena *arena, const char *text, size_t length) {
  char *literal = arena_allocate(arena, LONGEST_ESCAPE * length + sizeof "\"\""), *end = literal;
  *end++ = '"';
  for (size_t i = 0; i < length; i++) {
    uint8_t byte = (uint8_t)text[i];
    if (byte == '\n') {
      end = stpcpy(end, "\\n");
    } else if (!is_printable(byte)) {
      end += snprintf(end, LONGEST_ESCAPE + 1, "\\%03o", byte);
    } else {
      if (byte == '"' || byte == '\\' || (byte == '?' && end[-1] == '?')) *end++ = '\\';
      *end++ = (char)byte;
    }
  }
  *end = '"';
  return literal;
}

/* Whether the two would start a trigraph, or open or close a comment. */
static bool must_stay_apart(char first, char second) {
  return (first == '?' && second == '?') || (first == '*' && second == '/') ||
         (first == '/' && (second == '*' || second == '/'));
}

const char *c_comment_text(struct arena *arena, const char *text, size_t length) {
  char *comment = arena_allocate(arena, LONGEST_ESCAPE * length + 1), *end = comment;
  for (size_t i = 0; i < length; i++) {
    uint8_t byte = (uint8_t)text[i];
    if (byte >= '\t' && byte <= '\r') byte = ' ';
    if (!is_printable(byte)) {
      end += snprintf(end, LONGEST_ESCAPE + 1, "\\x%02x", byte);
      continue;
    }
    if (i && must_stay_apart(text[i - 1], text[i])) *end++ = ' ';
    *end++ = (char)byte;
  }
  return comment;
}
