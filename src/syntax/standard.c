/* The environments that are made of libraries alone, and the primitives that give them to `eval`.
 */
#include "builtins/printer.h"
#include "runtime/object.h"
#include "runtime/symbol.h"
#include "syntax/library.h"

enum { LONGEST_CACHE_KEY = 1 << 16, REPORT_VERSION = 5, PRELUDE_SEARCH_LIMIT = 200 };

static value standard_name(instance *rt, const char *word, size_t length) {
  return list2(rt, symbol_pinned(rt, "scheme"), symbol_intern(rt, word, length));
}

/* Whether it is in lib/scheme, and the host allows it. */
static bool is_standard_library(instance *rt, const struct embedded_file *file) {
  if (!is_under(file, "scheme/")) return false;
  const char *word = file->path + strlen("scheme/");
  return !rt->options.allowed_libraries ||
         instance_allows(
             rt, arena_format(&rt->scratch, "(scheme %.*s)", (int)strcspn(word, "."), word));
}

/* A list of the names of the allowed libraries in lib/scheme, in the order of their files. */
static value standard_names(instance *rt) {
  const struct embedded_file *file = embedded_files;
  while (file->path) file++;
  value names = NULL_VALUE;
  while (file != embedded_files) {
    if (!is_standard_library(rt, --file)) continue;
    const char *word = file->path + strlen("scheme/");
    names = cons(rt, standard_name(rt, word, strcspn(word, ".")), names);
  }
  return names;
}

static void import_sets_from_datum(struct expander *x, void *context) {
  value form = cons(x->rt, symbol_pinned(x->rt, "import"), *(value *)context);
  struct syntax *syntax = syntax_from_datum(x->arena, form, (struct span){0}, NULL);
  if (syntax->kind != SYNTAX_LIST) raise_expected(x->rt, "a list of import sets", cdr(form));
  import_declaration(x, syntax);
}

struct environment *import_environment(instance *rt, value import_sets) {
  struct library_table *table = library_table(rt);
  const char *text = print_abbreviated(rt, import_sets, PRINT_WRITE, LONGEST_CACHE_KEY);
  value key = symbol_intern(rt, text, strlen(text));
  struct environment *environment = map_get(&table->import_environments, key.bits);
  if (environment) return environment;

  environment = environment_create(rt, ENVIRONMENT_IMMUTABLE);
  run_expander((struct expander){.rt = rt, .unit = table->unit, .environment = environment},
               import_sets_from_datum, &import_sets);
  if (strlen(text) < LONGEST_CACHE_KEY / 2) /* so it was not cut short */
    map_enter(&table->import_environments, unit_keep(table->unit, key).fixed.bits)->pointer =
        environment;
  return environment;
}

struct environment *textbook_environment(instance *rt) {
  struct library_table *table = library_table(rt);
  if (table->textbook) return table->textbook;
  value names = standard_names(rt);
  if (instance_allows(rt, "(ringtail textbook)"))
    names =
        cons(rt, list2(rt, symbol_pinned(rt, "ringtail"), symbol_pinned(rt, "textbook")), names);
  return table->textbook = import_environment(rt, names);
}

static bool exports_word(const struct embedded_file *file, const struct symbol *word) {
  const char *start = strstr(file->text, "(export ");
  size_t length = word->length;
  if (!length || strcspn(word->name, " \n()") != length) return false;
  const char *end = strchr(start, ')');
  for (const char *at = start; (at = strstr(at + 1, word->name)) && at < end;)
    if (strchr(" \n", at[-1]) && strchr(" \n)", at[length])) return true;
  return false;
}

/* Importing all of R7RS would be half the cost of starting. But each file in lib/scheme only lists
 * names of (ringtail core), so until that would be the slower way, a name is sought in their text.
 */
struct entry prelude_find(instance *rt, value symbol) {
  struct library_table *table = library_table(rt);
  struct name name = {symbol, NULL};
  if (table->textbook || ++table->prelude_searches > PRELUDE_SEARCH_LIMIT ||
      exports_word(find_embedded("ringtail/textbook.sld"), as_symbol(symbol)))
    return environment_find(rt, textbook_environment(rt), name, LATEST);
  struct entry entry = environment_find(rt, core_environment(rt), name, LATEST);
  for (const struct embedded_file *file = embedded_files; entry.binding && file->path; file++)
    if (is_standard_library(rt, file) && exports_word(file, as_symbol(symbol))) return entry;
  return (struct entry){0};
}

struct environment *interaction_environment(instance *rt) {
  struct library_table *table = library_table(rt);
  if (table->interaction) return table->interaction;
  struct environment *environment = environment_create(rt, ENVIRONMENT_INTERACTION);
  environment->parent = environment_create(rt, ENVIRONMENT_PRELUDE);
  table->interaction = environment;
  return environment;
}

static struct environment *report_environment(instance *rt, value version) {
  if (!same(version, make_fixnum(REPORT_VERSION))) raise_expected(rt, "the version 5", version);
  return import_environment(rt, list1(rt, standard_name(rt, "r5rs", strlen("r5rs"))));
}

static value environment_leaf(instance *rt, value import_sets) {
  return make_handle(rt, OBJECT_ENVIRONMENT, import_environment(rt, import_sets));
}

static value interaction_environment_leaf(instance *rt) {
  return make_handle(rt, OBJECT_ENVIRONMENT, interaction_environment(rt));
}

static value scheme_report_environment_leaf(instance *rt, value version) {
  return make_handle(rt, OBJECT_ENVIRONMENT, report_environment(rt, version));
}

static value null_environment_leaf(instance *rt, value version) {
  struct environment *report = report_environment(rt, version);
  struct library_table *table = library_table(rt);
  if (!table->keywords_of_r5rs) {
    struct environment *keywords = environment_create(rt, ENVIRONMENT_IMMUTABLE);
    for (value names = environment_names(rt, report); is_pair(names); names = cdr(names)) {
      struct name name = {car(names), NULL};
      struct entry entry = environment_find(rt, report, name, LATEST);
      if (!is_variable(entry.binding)) environment_enter(rt, keywords, name, entry);
    }
    table->keywords_of_r5rs = keywords;
  }
  return make_handle(rt, OBJECT_ENVIRONMENT, table->keywords_of_r5rs);
}

const struct primitive syntax_primitives[] = {
    {"features", LEAF(feature_list), {0}, T_PAIR, 0},
    {"environment", LEAF(environment_leaf), {REST}, T_ENVIRONMENT, 0},
    {"interaction-environment", LEAF(interaction_environment_leaf), {0}, T_ENVIRONMENT, 0},
    {"scheme-report-environment", LEAF(scheme_report_environment_leaf), {T_ANY}, T_ENVIRONMENT, 0},
    {"null-environment", LEAF(null_environment_leaf), {T_ANY}, T_ENVIRONMENT, 0},
    {0},
};
