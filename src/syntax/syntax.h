/* Syntax objects: data with places in the source, whose identifiers know what macro made them.
 *
 * Hygiene is by renaming. Each use of a macro turns the names in its template into fresh aliases.
 * A binding of an alias captures only that alias; one that nothing binds means whatever the name
 * behind it means where the macro was defined.
 *
 * Invariants: syntax lives in the arena of one expansion, during which nothing is collected. It may
 * be shared but is never circular, and does not change once it is made. A list is flat: its tail is
 * never a list, and the empty list has no tail. */
#ifndef RINGTAIL_SYNTAX_SYNTAX_H
#define RINGTAIL_SYNTAX_SYNTAX_H

#include "runtime/condition.h"
#include "syntax/reader.h"

struct name {
  value symbol;
  const struct alias *alias; /* NULL for a name as it was written */
};

struct alias {
  uintptr_t key;                   /* its identity, which copies share; even, unlike a symbol */
  const struct alias *parent;      /* of the name in the template */
  struct environment *environment; /* where the macro was defined */
  uint32_t depth;                  /* and within how many local scopes */
};

/* The use of a macro that a piece of a template came from. */
struct origin {
  struct span span;    /* of the outermost use: the one that was written in the source */
  value outermost;     /* the name of that macro */
  uint32_t generation; /* how many uses, one made by another, have led here */
};

enum syntax_kind {
  SYNTAX_IDENTIFIER,
  SYNTAX_LIST,
  SYNTAX_VECTOR,
  SYNTAX_ATOM,
  SYNTAX_CYCLE, /* stands for a datum that contains itself; legal only in a literal */
};

struct syntax {
  enum syntax_kind kind : 8;
  bool built_in : 1; /* from the template of a built-in macro */
  uint32_t count;    /* of items */
  struct span span;
  const struct origin *origin; /* NULL unless it is from a template */
  value datum;                 /* ABSENT for a list or vector that has not been stripped yet */
  union {
    const struct alias *alias;
    struct syntax **items;
  };
  struct syntax *tail; /* NULL for a proper list */
};

struct forms {
  struct syntax **items;
  size_t count, capacity;
};

static inline bool is_identifier(const struct syntax *s) { return s->kind == SYNTAX_IDENTIFIER; }
static inline bool is_proper_list(const struct syntax *s) {
  return s->kind == SYNTAX_LIST && !s->tail;
}
static inline struct name name_of(const struct syntax *identifier) {
  return (struct name){identifier->datum, identifier->alias};
}
/* Two names have the same key when a binding of one would capture the other. */
static inline uintptr_t name_key(struct name name) {
  return name.alias ? name.alias->key : name.symbol.bits;
}
static inline uintptr_t key_of(const struct syntax *identifier) {
  return name_key(name_of(identifier));
}
/* The items of a list from `start` on, which must not be pushed to. */
static inline struct forms forms_from(const struct syntax *list, size_t start) {
  return (struct forms){list->items + start, list->count - start, 0};
}

bool same_spelling(value symbol, const char *spelling);
/* Whether `s` is an identifier with that spelling, whatever it is bound to. */
bool is_spelt(const struct syntax *s, const char *spelling);
/* The same, for the first item of a list. */
bool starts_with(const struct syntax *s, const char *spelling);

/* `reader` is what read the datum, or NULL for one that a program made. */
struct syntax *syntax_from_datum(struct arena *arena, value datum, struct span span,
                                 const struct source_reader *reader);
/* Reads the next datum. Gives NULL at the end of the text. */
struct syntax *syntax_read(struct arena *arena, struct source_reader *reader);
struct forms syntax_read_all(struct arena *arena, const struct source *source, bool fold_case);

/* What follows the first `start` items of a list. */
struct syntax *syntax_rest(struct arena *arena, struct syntax *list, size_t start);
/* The datum, with aliases turned back into symbols. */
value syntax_strip(instance *rt, struct syntax *s);
/* For messages: abbreviated, in the scratch arena. */
const char *syntax_describe(instance *rt, struct syntax *s);

/* Where to report a mistake in `s`: always in code that was written outside any template. */
struct span syntax_error_span(const struct syntax *s);
noreturn void syntax_error(instance *rt, const struct syntax *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* "let: expected a binding, got 5", where `at` is a part of `form`. */
noreturn void syntax_expected(instance *rt, const struct syntax *form, struct syntax *at,
                              const char *expected);

enum { ANY_LENGTH = INT32_MAX };

/* Each raises syntax_expected unless `at` is as described, and otherwise gives `at`. */
struct syntax *expect_list(instance *rt, const struct syntax *form, struct syntax *at,
                           size_t shortest, size_t longest, const char *expected);
struct syntax *expect_identifier(instance *rt, const struct syntax *form, struct syntax *at);

#endif
