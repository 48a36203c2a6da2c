/* Expands define-library, and keeps the table of libraries.
 *
 * A library enters the table only when the whole of it has been expanded and queued. */
#include "syntax/library.h"

#include "runtime/object.h"
#include "runtime/symbol.h"
#include "syntax/macro.h"

#include <inttypes.h>

struct definition {
  struct syntax *form;
  struct forms exports; /* the export declarations */
  struct forms body;
  struct library *library;
  struct map exported; /* from a symbol to its binding */
};

static const char *name_word(struct expander *x, const struct syntax *form, struct syntax *part) {
  if (is_symbol(part->datum)) return symbol_name(part->datum);
  if (!is_fixnum(part->datum) || fixnum_value(part->datum) < 0)
    syntax_expected(x->rt, form, part, "a name or a natural number in a library name");
  return arena_format(x->arena, "%" PRId64, fixnum_value(part->datum));
}

/* Start-up reads some seventy of these, so it does without printf. */
struct library_name parse_library_name(struct expander *x, const struct syntax *form,
                                       struct syntax *name) {
  static const char suffix[] = ".sld";
  expect_list(x->rt, form, name, 1, ANY_LENGTH, "a library name, such as (scheme base)");
  check_limits(x, name);
  size_t size = sizeof suffix;
  FOR_EACH (i, *name) size += strlen(name_word(x, form, name->items[i])) + 1;
  char *text = arena_allocate(x->arena, size), *path = arena_allocate(x->arena, size);
  char *text_end = text, *path_end = path;
  FOR_EACH (i, *name) {
    const char *word = name_word(x, form, name->items[i]);
    *text_end++ = i ? ' ' : '(';
    if (i) *path_end++ = '/';
    text_end = stpcpy(text_end, word);
    path_end = stpcpy(path_end, word);
  }
  *text_end = ')';
  memcpy(path_end, suffix, sizeof suffix);
  return (struct library_name){text, path};
}

bool is_internal_library(struct library_name name) {
  static const char folder[] = "srfi/private/";
  return !strcmp(name.text, CORE_LIBRARY_NAME) || !strncmp(name.path, folder, strlen(folder));
}

struct library *loaded_library(instance *rt, const char *name) {
  value key = symbol_intern(rt, name, strlen(name));
  return map_get(&library_table(rt)->libraries, key.bits);
}

bool library_exists(struct expander *x, struct library_name name) {
  if (!library_is_allowed(x->rt, name.text)) return false;
  return loaded_library(x->rt, name.text) || find_embedded(name.path) || find_library_file(x, name);
}

/* "(a) imports (b) imports ", from the library called `name` on; NULL if that is not among them. */
static const char *import_chain(struct expander *x, const char *name) {
  const char *chain = "";
  for (const struct importer *importer = x->importer; importer; importer = importer->outer) {
    chain = arena_format(x->arena, "%s imports %s", importer->name, chain);
    if (!strcmp(importer->name, name)) return chain;
  }
  return NULL;
}

static void refuse_circular_import(struct expander *x, struct library_name name,
                                   const struct syntax *at) {
  for (const struct importer *importer = x->importer; importer; importer = importer->outer)
    if (!strcmp(importer->name, name.text))
      syntax_error(x->rt, at, "circular import: %s%s", import_chain(x, name.text), name.text);
}

static const struct source *library_source(struct expander *x, struct library_name name,
                                           const struct syntax *at) {
  const struct embedded_file *embedded = find_embedded(name.path);
  if (embedded) return embedded_source(x->rt, embedded);
  const char *path = find_library_file(x, name);
  if (path) return read_source_file(x, path, at, true);
  const char *hint = arena_format(
      x->arena, "%s was sought beside the program, and in the directories given with -I and -A",
      name.path);
  raise_at(x->rt, CONDITION_SYNTAX, syntax_error_span(at), hint,
           "import: cannot find the library %s", name.text);
}

const struct library *find_library(struct expander *x, struct library_name name,
                                   const struct syntax *at) {
  refuse_circular_import(x, name, at);
  const struct library *library = loaded_library(x->rt, name.text);
  if (library) return library;

  const struct source *source = library_source(x, name, at);
  struct arena_mark mark = arena_mark(x->arena);
  const struct syntax *latest = x->latest;
  struct forms forms = syntax_read_all(x->arena, source, false);
  FOR_EACH (i, forms) {
    struct syntax *form = forms.items[i];
    if (!starts_with(form, "define-library") || form->count < 2)
      syntax_error(x->rt, form, "expected (define-library %s ...), got %s", name.text,
                   syntax_describe(x->rt, form));
    if (!loaded_library(x->rt, parse_library_name(x, form, form->items[1]).text))
      define_library(x, form);
  }
  x->latest = latest;
  arena_release(x->arena, mark);
  library = loaded_library(x->rt, name.text);
  if (!library)
    syntax_error(x->rt, at, "import: %s does not define the library %s", source->name, name.text);
  return library;
}

static void add_to_body(struct expander *x, struct definition *definition, struct forms forms) {
  FOR_EACH (i, forms) PUSH(x->arena, definition->body, forms.items[i]);
}

/* (include-on-demand "file" ...), which is for the built-in libraries alone: see core.c. */
static void include_on_demand(struct expander *x, struct syntax *form) {
  const char *directory = directory_of(x->arena, form->span.source->name);
  for (size_t i = 1; i < form->count; i++) {
    value name = form->items[i]->datum;
    const char *text =
        is_string(name) ? string_to_utf8(x->rt, name, 0, string_length(name), NULL) : "";
    const struct embedded_file *file =
        find_embedded(arena_format(x->arena, "%s%s", directory, text));
    if (!file) syntax_expected(x->rt, form, form->items[i], "the name of a built-in file");
    core_index_file(x, file);
  }
}

static void gather_declarations(struct expander *x, struct definition *definition,
                                struct forms declarations);

/* A part of a definition, for `attempt`. */
struct declaration {
  struct definition *definition;
  struct syntax *form;
  struct syntax *specification; /* of one export */
};

static void gather_declaration(struct expander *x, void *context) {
  static const char expected[] = "a declaration: export, import, begin, include, include-ci, "
                                 "include-library-declarations or cond-expand";
  const struct declaration *declaration = context;
  struct definition *definition = declaration->definition;
  struct syntax *form =
      expect_list(x->rt, definition->form, declaration->form, 1, ANY_LENGTH, expected);
  check_limits(x, form);
  if (starts_with(form, "export"))
    PUSH(x->arena, definition->exports, form);
  else if (starts_with(form, "import"))
    import_declaration(x, form);
  else if (starts_with(form, "begin"))
    add_to_body(x, definition, forms_from(form, 1));
  else if (starts_with(form, "include"))
    add_to_body(x, definition, included_forms(x, form, false));
  else if (starts_with(form, "include-ci"))
    add_to_body(x, definition, included_forms(x, form, true));
  else if (starts_with(form, "include-on-demand") && form->span.source &&
           form->span.source->built_in)
    include_on_demand(x, form);
  else if (starts_with(form, "include-library-declarations"))
    gather_declarations(x, definition, included_forms(x, form, false));
  else if (starts_with(form, "cond-expand"))
    gather_declarations(x, definition, cond_expand_forms(x, form));
  else
    syntax_expected(x->rt, definition->form, form, expected);
}

static void gather_declarations(struct expander *x, struct definition *definition,
                                struct forms declarations) {
  FOR_EACH (i, declarations) {
    struct declaration declaration = {definition, declarations.items[i], NULL};
    attempt(x, gather_declaration, &declaration, declaration.form);
  }
}

static void add_export(struct expander *x, void *context) {
  const struct declaration *declaration = context;
  struct definition *definition = declaration->definition;
  struct syntax *form = declaration->form, *specification = declaration->specification;
  struct syntax *inner = specification, *outer = specification;
  if (!is_identifier(specification)) {
    if (!starts_with(specification, "rename") || specification->count != 3 || specification->tail)
      syntax_expected(x->rt, form, specification, "a name or (rename inner outer)");
    inner = expect_identifier(x->rt, form, specification->items[1]);
    outer = expect_identifier(x->rt, form, specification->items[2]);
  }
  struct binding *binding = resolve(x, inner).binding;
  if (!binding)
    syntax_error(x->rt, inner, "export: %s is neither defined nor imported by the library",
                 syntax_describe(x->rt, inner));
  struct map_entry *entry = map_enter(&definition->exported, outer->datum.bits);
  if (entry->pointer == binding) return;
  if (entry->pointer)
    syntax_error(x->rt, outer, "export: %s is exported twice, with different meanings",
                 syntax_describe(x->rt, outer));
  entry->pointer = binding;
  value symbol = unit_keep(x->unit, outer->datum).fixed;
  PUSH(&x->unit->arena, definition->library->exports, (struct export){symbol, binding});
}

struct macro_search {
  struct map seen;
  ARRAY(const struct macro *) work;
};

static void note_macro(struct expander *x, struct macro_search *search,
                       const struct binding *binding) {
  if (binding->kind != BINDING_MACRO || !binding->macro ||
      binding->macro->environment != x->environment || map_find(&search->seen, (uintptr_t)binding))
    return;
  map_enter(&search->seen, (uintptr_t)binding);
  PUSH(x->arena, search->work, binding->macro);
}

/* An exported macro, or one that it uses, may assign a variable of this library from elsewhere. */
static void mark_exposed_globals(struct expander *x, const struct library *library) {
  struct macro_search search = {.seen.arena = x->arena};
  FOR_EACH (i, library->exports) note_macro(x, &search, library->exports.items[i].binding);
  while (search.work.count) {
    const struct macro *macro = POP(search.work);
    for (const struct rule *rule = macro->rules; rule < macro->rules + macro->rule_count; rule++) {
      FOR_EACH (i, rule->names) {
        struct inserted_name inserted = rule->names.items[i];
        struct binding *binding = resolve_in(x, inserted.name, x->environment, 0).binding;
        if (!binding) continue;
        note_macro(x, &search, binding);
        if (binding->kind == BINDING_GLOBAL && inserted.as_operand)
          usage_of(x, binding)->assigned = true;
      }
    }
  }
}

static void expand_library(struct expander *x, void *context) {
  struct definition *definition = context;
  x->unit->home = definition->form->span.source;
  gather_declarations(x, definition, forms_from(definition->form, 2));
  struct items items = {0};
  scan_forms(x, definition->body, &items);

  struct library *library = definition->library = NEW(&x->unit->arena, struct library);
  library->is_built_in = x->unit->built_in;
  definition->exported.arena = x->arena;
  FOR_EACH (i, definition->exports) {
    struct syntax *form = definition->exports.items[i];
    for (size_t j = 1; j < form->count; j++)
      attempt(x, add_export, &(struct declaration){definition, form, form->items[j]}, NULL);
  }
  mark_exposed_globals(x, library);
  finish_toplevel(x, items);
}

void define_library(struct expander *x, struct syntax *form) {
  instance *rt = x->rt;
  expect_list(rt, form, form, 2, ANY_LENGTH, "(define-library (name ...) declaration ...)");
  struct library_name name = parse_library_name(x, form, form->items[1]);
  const struct embedded_file *embedded = find_embedded(name.path);
  bool is_built_in = form->span.source && form->span.source->built_in;
  /* Under a host's limits, built-in code must not come to import anything else. */
  bool reserved = is_internal_library(name) ||
                  (embedded && (is_under(embedded, "scheme/") || rt->options.allowed_libraries));
  if (reserved && !is_built_in)
    syntax_error(rt, form->items[1], "define-library: %s is built in, and cannot be defined again",
                 name.text);

  struct definition definition = {.form = form};
  struct unit *unit = unit_create(rt, true);
  unit->built_in = is_built_in;
  run_expander((struct expander){.rt = rt,
                                 .unit = unit,
                                 .environment = environment_create(rt, ENVIRONMENT_LIBRARY),
                                 .importer = &(struct importer){name.text, x->importer}},
               expand_library, &definition);

  struct library_table *table = library_table(rt);
  struct map_entry *entry = map_enter(&table->libraries, symbol_pinned(rt, name.text).bits);
  if (entry->pointer) table->import_environments = (struct map){.arena = &rt->permanent};
  entry->pointer = definition.library;
}
