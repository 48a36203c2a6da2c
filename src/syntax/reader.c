/* Builds data from tokens, with a stack of the forms that are still open.
 *
 * A reference to a label whose datum is not finished reads as a placeholder. Each slot that gets
 * one is noted, and filled in when the whole datum has been read; nothing moves meanwhile, because
 * C code never collects. */
#include "syntax/reader.h"

#include "builtins/bytevector.h"
#include "runtime/condition.h"
#include "runtime/object.h"
#include "syntax/lexer.h"
#include "syntax/suspects.h"

enum { INITIAL_DEPTH = 32, PLACEHOLDER_SHIFT = 8 };

enum list_state { BEFORE_DOT, AFTER_DOT, AFTER_TAIL };

/* A form that has begun with a token of kind `kind`, and waits for data. */
struct open_form {
  enum token_kind kind;
  enum list_state state;
  struct bounds opener;
  value datum; /* a list so far, a label's placeholder, or else the datum of the token */
  union {
    value *tail;       /* of a list that has an element */
    size_t first_item; /* of a vector of any kind, in `items` */
  };
};

struct parser {
  struct lexer *lexer;
  struct arena *arena;
  struct map *spans; /* or NULL */
  ARRAY(struct open_form) open;
  ARRAY(value) items;
  struct map placeholders; /* from a label's number, plus one, to its placeholder */
  ARRAY(value) labelled;   /* by placeholder: its datum, or itself until that is finished */
  ARRAY(value *) unfilled;
  bool saw_reference;
};

static bool is_placeholder(value v) { return (v.bits & MARKER_MASK) == MARKER_UNBOUND; }

static value *labelled_datum(struct parser *parser, value placeholder) {
  return &parser->labelled.items[placeholder.bits >> PLACEHOLDER_SHIFT];
}

/* The datum of a placeholder, or the placeholder of the unfinished datum that it stands for. */
static value resolve(struct parser *parser, value placeholder) {
  value datum = placeholder;
  while (is_placeholder(datum) && !same(*labelled_datum(parser, datum), datum))
    datum = *labelled_datum(parser, datum);
  *labelled_datum(parser, placeholder) = datum;
  return datum;
}

static value define_label(struct parser *parser, value number) {
  value placeholder = {parser->labelled.count << PLACEHOLDER_SHIFT | MARKER_UNBOUND};
  PUSH(parser->arena, parser->labelled, placeholder);
  map_enter(&parser->placeholders, fixnum_value(number) + 1)->word = placeholder.bits;
  return placeholder;
}

static value refer_to_label(struct parser *parser, const struct token *token) {
  const struct map_entry *entry = map_find(&parser->placeholders, fixnum_value(token->datum) + 1);
  if (!entry)
    lexer_fail(parser->lexer, token->bounds, NULL, "the datum label %s is not defined",
               lexer_excerpt(parser->lexer, token->bounds));
  parser->saw_reference = true;
  return resolve(parser, (value){entry->word});
}

static inline void store(struct parser *parser, value *slot, value datum) {
  *slot = datum;
  if (is_placeholder(datum)) PUSH(parser->arena, parser->unfilled, slot);
}

static inline value make_element(struct parser *parser, value datum, struct bounds place,
                                 value rest) {
  value pair = cons(parser->lexer->rt, datum, rest);
  store(parser, &as_pair(pair)->car, datum);
  if (parser->spans) map_enter(parser->spans, pair.bits)->word = place.start << 32 | place.end;
  return pair;
}

static noreturn void fail_for_lack_of_datum(struct parser *parser) {
  struct bounds opener = LAST(parser->open).opener;
  lexer_fail(parser->lexer, opener, NULL, "expected a datum after %s",
             lexer_excerpt(parser->lexer, opener));
}

static char closer_of(const struct lexer *lexer, struct bounds opener) {
  return lexer->text[opener.end - 1] == '[' ? ']' : ')';
}

static noreturn void fail_at_end(struct parser *parser) {
  struct lexer *lexer = parser->lexer;
  lexer->incomplete = true;
  if (!is_opener(LAST(parser->open).kind)) fail_for_lack_of_datum(parser);
  struct suspect suspect;
  const char *hint = NULL;
  if (find_unclosed(lexer, parser->open.items[0].opener.start, &suspect))
    hint =
        arena_format(parser->arena, "the indentation suggests a missing %c before line %zu",
                     closer_of(lexer, suspect.place), lexer->supply->line(lexer, suspect.evidence));
  else
    suspect.place = LAST(parser->open).opener;
  lexer_fail(lexer, suspect.place, hint, "unclosed %s",
             closer_of(lexer, suspect.place) == ']' ? "bracket" : "parenthesis");
}

/* A port has let go of the text before this datum, so only a source can be searched. */
static noreturn void fail_at_closer(struct lexer *lexer, struct bounds closer) {
  struct suspect suspect;
  if (lexer->supply->more || !find_early_closer(lexer, &suspect))
    lexer_fail(lexer, closer, "an earlier form may have been closed too soon",
               "unexpected %c with nothing to close", lexer->text[closer.start]);
  const char *hint = arena_format(
      &lexer->rt->scratch,
      "the indentation suggests that the form goes on in line %zu; as it is, the %c in line %zu "
      "has nothing to close",
      lexer->supply->line(lexer, suspect.evidence), lexer->text[closer.start],
      lexer->supply->line(lexer, closer.start));
  lexer_fail(lexer, suspect.place, hint, "unexpected %c, which closes a form too soon",
             lexer->text[suspect.place.start]);
}

static inline void open_form(struct parser *parser, const struct token *token, value datum) {
  if (parser->open.count == parser->open.capacity)
    heap_require(parser->lexer->rt, 2 * parser->open.count, sizeof(struct open_form));
  PUSH(parser->arena, parser->open,
       (struct open_form){.kind = token->kind,
                          .opener = token->bounds,
                          .datum = datum,
                          .first_item = parser->items.count});
}

static void take_dot(struct parser *parser, struct bounds dot) {
  struct open_form *form = parser->open.count ? &LAST(parser->open) : NULL;
  if (!form || form->kind != TOKEN_LIST || is_null(form->datum) || form->state != BEFORE_DOT)
    lexer_fail(parser->lexer, dot, "a dot goes before the last datum of a list, as in (a . b)",
               "unexpected dot");
  form->state = AFTER_DOT;
}

static value finish_vector(struct parser *parser, const struct open_form *form) {
  instance *rt = parser->lexer->rt;
  size_t first = form->first_item, length = parser->items.count - first;
  bool is_numeric = form->kind == TOKEN_NUMERIC_VECTOR;
  value result = is_numeric
                     ? make_numeric_vector(rt, (enum element)fixnum_value(form->datum), length)
                     : make_vector(rt, length, FALSE_VALUE);
  while (parser->items.count > first) {
    value item = POP(parser->items);
    size_t i = parser->items.count - first;
    if (is_numeric)
      element_store(rt, result, i, item);
    else
      store(parser, &as_vector(result)->items[i], item);
  }
  return result;
}

/* Gives the datum that a closer ends, and widens `*place` from the closer to all of it. */
static inline value close_form(struct parser *parser, struct bounds *place) {
  struct lexer *lexer = parser->lexer;
  char closer = (char)lexer->text[place->start];
  if (parser->open.count == 0) fail_at_closer(lexer, *place);
  const struct open_form *form = &LAST(parser->open);
  if (!is_opener(form->kind)) fail_for_lack_of_datum(parser);
  if (closer != closer_of(lexer, form->opener))
    lexer_fail(lexer, *place, NULL, "expected %c to close the %s on line %zu, got %c",
               closer_of(lexer, form->opener), lexer_excerpt(lexer, form->opener),
               lexer->supply->line(lexer, form->opener.start), closer);
  if (form->state == AFTER_DOT) lexer_fail(lexer, *place, NULL, "expected a datum after the dot");
  parser->open.count--;
  place->start = form->opener.start;
  return form->kind == TOKEN_LIST ? form->datum : finish_vector(parser, form);
}

static inline void add_to_list(struct parser *parser, struct open_form *form, value datum,
                               struct bounds place) {
  if (form->state == BEFORE_DOT) {
    value pair = make_element(parser, datum, place, NULL_VALUE);
    *(is_null(form->datum) ? &form->datum : form->tail) = pair;
    form->tail = &as_pair(pair)->cdr;
  } else if (form->state == AFTER_DOT) {
    store(parser, form->tail, datum);
    form->state = AFTER_TAIL;
  } else {
    lexer_fail(parser->lexer, place, NULL, "expected only one datum after the dot");
  }
}

static void check_element(struct lexer *lexer, enum element element, value datum,
                          struct bounds place) {
  if (element_can_hold(element, datum)) return;
  const struct element_type *type = &element_types[element];
  const char *expected =
      element == ELEMENT_u8                ? "a byte from 0 to 255"
      : type->encoding == ENCODING_COMPLEX ? "a number"
      : type->encoding == ENCODING_FLOAT
          ? "a real number"
          : arena_format(&lexer->rt->scratch, "%s integer of %d bits",
                         type->encoding == ENCODING_SIGNED ? "a signed" : "an unsigned",
                         8 * type->size);
  lexer_fail(lexer, place, NULL, "expected %s in #%s(...), got %s", expected, type->tag,
             lexer_excerpt(lexer, place));
}

static void add_to_vector(struct parser *parser, const struct open_form *form, value datum,
                          struct bounds place) {
  if (form->kind == TOKEN_NUMERIC_VECTOR)
    check_element(parser->lexer, (enum element)fixnum_value(form->datum), datum, place);
  PUSH(parser->arena, parser->items, datum);
}

/* Hands a finished datum to the forms that wait for it. Gives true if it is the outermost one. */
static inline bool deliver(struct parser *parser, value *datum, struct bounds *place) {
  for (; parser->open.count > 0; parser->open.count--) {
    struct open_form *form = &LAST(parser->open);
    switch (form->kind) {
    case TOKEN_LIST: add_to_list(parser, form, *datum, *place); return false;
    case TOKEN_DATUM_COMMENT: parser->open.count--; return false;
    case TOKEN_ABBREVIATION:
      *datum = make_element(parser, form->datum, form->opener,
                            make_element(parser, *datum, *place, NULL_VALUE));
      break;
    case TOKEN_LABEL:
      if (same(*datum, form->datum))
        lexer_fail(parser->lexer, form->opener, NULL, "the datum label %s labels only itself",
                   lexer_excerpt(parser->lexer, form->opener));
      *labelled_datum(parser, form->datum) = *datum;
      break;
    default: add_to_vector(parser, form, *datum, *place); return false;
    }
    place->start = form->opener.start;
  }
  return true;
}

static value parse(struct parser *parser, struct bounds *place) {
  for (;;) {
    struct token token;
    lexer_next(parser->lexer, &token);
    *place = token.bounds;
    value datum;
    switch (token.kind) {
    case TOKEN_ATOM: datum = token.datum; break;
    case TOKEN_CLOSE: datum = close_form(parser, place); break;
    case TOKEN_REFERENCE: datum = refer_to_label(parser, &token); break;
    case TOKEN_DOT: take_dot(parser, token.bounds); continue;
    case TOKEN_NUMERIC_VECTOR:
    case TOKEN_ABBREVIATION: open_form(parser, &token, token.datum); continue;
    case TOKEN_LABEL: open_form(parser, &token, define_label(parser, token.datum)); continue;
    case TOKEN_END:
      if (parser->open.count > 0) fail_at_end(parser);
      return EOF_VALUE;
    default: open_form(parser, &token, NULL_VALUE); continue;
    }
    if (deliver(parser, &datum, place)) return datum;
  }
}

static value read_outermost(struct lexer *lexer, struct map *spans, struct bounds *place,
                            bool *saw_labels) {
  struct arena *scratch = &lexer->rt->scratch;
  struct arena_mark before = arena_mark(scratch);
  struct open_form shallow[INITIAL_DEPTH];
  struct parser parser = {.lexer = lexer,
                          .arena = scratch,
                          .spans = spans,
                          .open = {shallow, 0, INITIAL_DEPTH},
                          .placeholders = {.arena = scratch}};
  value datum = parse(&parser, place);
  if (is_placeholder(datum)) datum = resolve(&parser, datum);
  FOR_EACH (i, parser.unfilled) {
    value *slot = parser.unfilled.items[i];
    *slot = resolve(&parser, *slot);
  }
  if (parser.saw_reference) *saw_labels = true;
  if (!spans || spans->arena != scratch) arena_release(scratch, before);
  return datum;
}

value read_datum(struct lexer *lexer) {
  struct bounds place;
  bool saw_labels = false;
  return read_outermost(lexer, NULL, &place, &saw_labels);
}

static struct span source_span(const struct source_reader *reader, struct bounds place) {
  return (struct span){reader->source, (uint32_t)place.start, (uint32_t)place.end};
}

static size_t source_line(struct lexer *lexer, size_t offset) {
  const struct source_reader *reader = lexer->context;
  return source_position(reader->source, (uint32_t)offset).line;
}

static void source_fail(struct lexer *lexer, struct bounds place, const char *hint,
                        const char *message) {
  struct source_reader *reader = lexer->context;
  reader->offset = lexer->at;
  reader->incomplete = lexer->incomplete;
  struct suspect suspect;
  if (find_runaway_string(lexer, &suspect)) {
    place = suspect.place;
    message = "unclosed string";
    hint = arena_format(&lexer->rt->scratch,
                        "a \" seems to be missing in this line, so the string runs on to line %zu",
                        source_line(lexer, suspect.evidence));
  }
  raise_at(lexer->rt, CONDITION_READ, source_span(reader, place), hint, "%s", message);
}

static struct lexer source_lexer(instance *rt, struct source_reader *reader) {
  static const struct text_supply supply = {NULL, source_line, source_fail};
  return (struct lexer){.rt = rt,
                        .supply = &supply,
                        .context = reader,
                        .text = (const uint8_t *)reader->source->text,
                        .length = reader->source->length,
                        .at = reader->offset,
                        .fold_case = &reader->fold_case,
                        .is_r6rs = &reader->is_r6rs,
                        .textbook = reader->textbook};
}

bool read_source(instance *rt, struct source_reader *reader, value *datum, struct span *span) {
  struct lexer lexer = source_lexer(rt, reader);
  reader->incomplete = false;
  struct bounds place;
  *datum = read_outermost(&lexer, &reader->spans, &place, &reader->saw_labels);
  *span = source_span(reader, place);
  reader->offset = lexer.at;
  return !same(*datum, EOF_VALUE);
}

bool reader_span_of_car(const struct source_reader *reader, value pair, struct span *span) {
  const struct map_entry *entry = map_find(&reader->spans, pair.bits);
  if (!entry) return false;
  *span = source_span(reader, (struct bounds){entry->word >> 32, entry->word & UINT32_MAX});
  return true;
}
