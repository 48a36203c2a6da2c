/* The lexer: UTF-8 text to tokens, for sources and ports alike.
 *
 * Invariants: all the text of the datum being read stays in `text`, so a place is an offset into
 * it. The text may move whenever more is asked for. More is asked for only when the token at hand
 * cannot be decided without it, so an interactive port never waits for nothing. */
#ifndef RINGTAIL_SYNTAX_LEXER_H
#define RINGTAIL_SYNTAX_LEXER_H

#include "runtime/value.h"

#include <stdnoreturn.h>

enum token_kind {
  TOKEN_END,
  TOKEN_ATOM,
  TOKEN_LIST, /* this and the next two are openers, and their last byte is ( or [ */
  TOKEN_VECTOR,
  TOKEN_NUMERIC_VECTOR, /* the datum is its enum element, as a fixnum */
  TOKEN_CLOSE,
  TOKEN_DOT,
  TOKEN_ABBREVIATION, /* the datum is the symbol that it stands for */
  TOKEN_DATUM_COMMENT,
  TOKEN_LABEL, /* for this and the next, the datum is the label's number */
  TOKEN_REFERENCE,
};

static inline bool is_opener(enum token_kind kind) {
  return kind == TOKEN_LIST || kind == TOKEN_VECTOR || kind == TOKEN_NUMERIC_VECTOR;
}

/* Bytes [start, end) of the text. */
struct bounds {
  size_t start, end;
};

struct token {
  enum token_kind kind;
  struct bounds bounds;
  value datum;
};

struct lexer;

/* What differs between a source and a port. */
struct text_supply {
  /* Lengthens the text and gives true, or gives false at its end. NULL if the text is whole. */
  bool (*more)(struct lexer *lexer);
  size_t (*line)(struct lexer *lexer, size_t offset);
  /* Raises the condition for a mistake. `hint` may be NULL. */
  void (*fail)(struct lexer *lexer, struct bounds place, const char *hint, const char *message);
};

struct lexer {
  instance *rt;
  const struct text_supply *supply;
  void *context; /* the supply's own */
  const uint8_t *text;
  size_t length, at;
  bool *fold_case, *is_r6rs; /* as the directives so far have left them */
  bool textbook;             /* it also takes #\Space, #!optional, #lang sicp and the like */
  bool incomplete;           /* the mistake being raised is that the text ended too soon */
};

/* Skips white space, comments and directives. May leave data in the scratch arena. */
void lexer_next(struct lexer *lexer, struct token *token);

noreturn void lexer_fail(struct lexer *lexer, struct bounds place, const char *hint,
                         const char *format, ...) __attribute__((format(printf, 4, 5)));

/* The text of `place` for a message, cut short if it is long. */
const char *lexer_excerpt(struct lexer *lexer, struct bounds place);

#endif
