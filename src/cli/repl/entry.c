/* Finds the end of an entry by its tokens, looking at each line once. */
#include "cli/repl/entry.h"

#include "runtime/condition.h"
#include "syntax/lexer.h"

static size_t no_line(struct lexer *lexer, size_t offset) {
  (void)lexer;
  (void)offset;
  return 0;
}

static void give_up(struct lexer *lexer, struct bounds place, const char *hint,
                    const char *message) {
  (void)place;
  (void)hint;
  (void)message;
  raise_condition(lexer->rt, FALSE_VALUE);
}

static void scan_tokens(instance *rt, void *context) {
  (void)rt;
  struct lexer *lexer = context;
  struct entry_scan *scan = lexer->context;
  for (struct token token;; scan->offset = lexer->at) {
    lexer_next(lexer, &token);
    if (token.kind == TOKEN_END) break;
    if (is_opener(token.kind)) scan->depth++;
    if (token.kind == TOKEN_CLOSE && scan->depth) scan->depth--;
    scan->awaits_datum = token.kind == TOKEN_ABBREVIATION || token.kind == TOKEN_DATUM_COMMENT ||
                         token.kind == TOKEN_LABEL;
  }
  scan->offset = lexer->at;
}

bool entry_is_complete(instance *rt, struct entry_scan *scan, const char *text, size_t length) {
  static const struct text_supply supply = {NULL, no_line, give_up};
  bool fold_case = false, is_r6rs = false;
  struct lexer lexer = {.rt = rt,
                        .supply = &supply,
                        .context = scan,
                        .text = (const uint8_t *)text,
                        .length = length,
                        .at = scan->offset,
                        .fold_case = &fold_case,
                        .is_r6rs = &is_r6rs,
                        .textbook = true};
  while (!catch_conditions(rt, scan_tokens, &lexer)) {
    if (lexer.incomplete) return false; /* in a string or a comment */
    if (lexer.at <= scan->offset) return true;
    scan->offset = lexer.at;
    scan->awaits_datum = false;
  }
  return !scan->depth && !scan->awaits_datum;
}
