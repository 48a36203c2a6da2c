/* The features of this implementation, and cond-expand. */
#include "runtime/object.h"
#include "runtime/symbol.h"
#include "syntax/library.h"

static const char *const standard_features[] = {
    "r7rs",
    "ringtail",
    "exact-closed",
    "exact-complex",
    "ieee-float",
    "full-unicode",
    "ratios",
    "posix",
    "unix",
    "lp64",
    "regexp-backrefs",
    "regexp-look-around",
    "regexp-non-greedy",
    "regexp-unicode",
    "srfi-160", /* which has no library of that name */
#ifdef __linux__
    "gnu-linux",
#endif
#ifdef __APPLE__
    "darwin",
#endif
#ifdef __x86_64__
    "x86-64",
#endif
#ifdef __aarch64__
    "aarch64",
#endif
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    "little-endian",
#else
    "big-endian",
#endif
};

static value add_feature(instance *rt, const char *name, value list) {
  return cons(rt, symbol_pinned(rt, name), list);
}

/* Each built-in (srfi N) also has the feature srfi-N. */
value feature_list(instance *rt) {
  value list = NULL_VALUE;
  for (size_t i = rt->options.feature_count; i-- > 0;)
    list = add_feature(rt, rt->options.features[i], list);
  for (const struct embedded_file *file = embedded_files; file->path; file++) {
    if (!is_under(file, "srfi/")) continue;
    const char *number = file->path + strlen("srfi/");
    int digits = (int)strspn(number, "0123456789");
    if (!strcmp(number + digits, ".sld"))
      list = add_feature(rt, arena_format(&rt->scratch, "srfi-%.*s", digits, number), list);
  }
  for (size_t i = COUNT_OF(standard_features); i-- > 0;)
    list = add_feature(rt, standard_features[i], list);
  return list;
}

static bool is_met(struct expander *x, const struct syntax *form, struct syntax *requirement) {
  static const char expected[] = "a feature, (library name), (and ...), (or ...) or (not ...)";
  if (is_identifier(requirement)) {
    value features = feature_list(x->rt);
    while (is_pair(features) && !same(car(features), requirement->datum)) features = cdr(features);
    return is_pair(features);
  }
  check_limits(x, requirement);
  expect_list(x->rt, form, requirement, 1, ANY_LENGTH, expected);
  bool all = starts_with(requirement, "and");
  if (all || starts_with(requirement, "or")) {
    for (size_t i = 1; i < requirement->count; i++)
      if (is_met(x, form, requirement->items[i]) != all) return !all;
    return all;
  }
  expect_list(x->rt, form, requirement, 2, 2, expected);
  if (starts_with(requirement, "not")) return !is_met(x, form, requirement->items[1]);
  if (!starts_with(requirement, "library")) syntax_expected(x->rt, form, requirement, expected);
  return library_exists(x, form, requirement->items[1]);
}

struct forms cond_expand_forms(struct expander *x, struct syntax *form) {
  expect_list(x->rt, form, form, 1, ANY_LENGTH, "(cond-expand clause ...)");
  for (size_t i = 1; i < form->count; i++) {
    const struct syntax *clause =
        expect_list(x->rt, form, form->items[i], 1, ANY_LENGTH, "a clause (requirement form ...)");
    bool is_else = starts_with(clause, "else");
    if (is_else && i + 1 < form->count)
      syntax_expected(x->rt, form, form->items[i + 1], "nothing after the else clause");
    if (is_else || is_met(x, form, clause->items[0])) return forms_from(clause, 1);
  }
  return (struct forms){0};
}
