/* Carries out import declarations: binds the names of their sets, and settles clashes among them.
 *
 * (rnrs) has seven hundred names, and a program uses few of them. So the unlisted names of built-in
 * libraries stay in a lazy import, and environment_find enters each when it is first sought.
 *
 * The libraries of the two reports are bound first, and any other may take one of their names over.
 * Where the reports differ on a name, a set that lists it wins, and then (rnrs private both);
 * failing those, it is a mistake to use the name. Any other clash is a mistake in the import. */
#include "runtime/symbol.h"
#include "syntax/library.h"
#include "syntax/sighting.h"
#include "syntax/textbook.h"

/* The sets of one declaration that are bound together. Only their rests count. */
struct lazy_import {
  ARRAY(struct import_set) sets;
  uint64_t since; /* on the environment's clock */
};

static const struct catalogue_export *export_for_both(value symbol) {
  return catalogue_export(catalogue_find("(rnrs private both)"), symbol);
}

/* For a name to which two built-in libraries give different bindings. */
static struct binding *binding_for_both(instance *rt, value symbol) {
  const struct catalogue_export *export = export_for_both(symbol);
  if (export) return export_binding(rt, export);
  struct name name = {symbol_pinned(rt, keyword_spelling(KEYWORD_AMBIGUOUS)), NULL};
  return environment_find(rt, core_environment(rt), name, LATEST).binding;
}

static struct binding *lazy_binding(instance *rt, const struct lazy_import *import, value symbol) {
  struct binding *found = NULL;
  FOR_EACH (i, import->sets) {
    const struct catalogue_export *export = unlisted_export(&import->sets.items[i], symbol);
    if (!export) continue;
    struct binding *binding = export_binding(rt, export);
    if (found && found != binding) return binding_for_both(rt, symbol);
    found = binding;
  }
  return found;
}

/* Makes the entries that importing the name at once would have made. */
bool enter_lazy_import(instance *rt, struct environment *environment, value symbol) {
  struct name name = {symbol, NULL};
  bool entered = false;
  FOR_EACH (i, environment->lazy_imports) {
    const struct lazy_import *import = environment->lazy_imports.items[i];
    struct binding *binding = lazy_binding(rt, import, symbol);
    if (!binding) continue;
    if (!entered && environment->parent) {
      struct binding *inherited = environment_find(rt, environment->parent, name, LATEST).binding;
      if (inherited)
        environment_enter(rt, environment, name,
                          (struct entry){.binding = inherited, .imported = true});
    }
    struct entry entry = {.binding = binding,
                          .imported = true,
                          .since = import->since,
                          .previous = map_get(&environment->entries, symbol.bits)};
    environment_enter(rt, environment, name, entry);
    entered = true;
  }
  return entered;
}

static void list_import(instance *rt, const struct lazy_import *import, struct map *symbols) {
  FOR_EACH (i, import->sets) {
    const struct import_set *set = &import->sets.items[i];
    for (const struct catalogue_export *export = first_export(set->rest);
         export < exports_end(set->rest); export ++) {
      value symbol = export_symbol(rt, export);
      if (!map_find(&set->excluded, symbol.bits)) map_enter(symbols, symbol.bits);
    }
  }
}

void list_lazy_imports(instance *rt, const struct environment *environment, struct map *symbols) {
  FOR_EACH (i, environment->lazy_imports)
    list_import(rt, environment->lazy_imports.items[i], symbols);
}

bool is_r6rs_form(struct expander *x, const struct syntax *form) {
  return resolve(x, form->items[0]).environment->knows_r6rs;
}

void refuse_ambiguous(struct expander *x, const struct binding *binding,
                      struct syntax *identifier) {
  if (binding->kind != BINDING_KEYWORD || binding->keyword != KEYWORD_AMBIGUOUS) return;
  const char *name = syntax_describe(x->rt, identifier);
  const char *hint = arena_format(
      x->arena, "leave one out, as in (except (rnrs) %s) or (except (scheme base) %s)", name, name);
  raise_at(x->rt, CONDITION_SYNTAX, syntax_error_span(identifier), hint,
           "%s is imported from both R7RS and R6RS, which give it different meanings", name);
}

struct node *expand_ambiguous(struct expander *x, struct syntax *form) {
  refuse_ambiguous(x, resolve(x, form->items[0]).binding, form->items[0]);
  __builtin_unreachable();
}

static noreturn void refuse_clash(struct expander *x, const struct import_set *set, value symbol) {
  raise_at(x->rt, CONDITION_SYNTAX, syntax_error_span(set->specification),
           "leave one out with `except`, or give it another name with `rename` or `prefix`",
           "import: %s is imported twice, with different meanings", symbol_name(symbol));
}

/* Walks the sorted rows of two rests side by side. */
static void compare_rests(struct expander *x, const struct import_set *first,
                          const struct import_set *second) {
  const struct catalogue_export *a = first_export(first->rest), *b = first_export(second->rest);
  while (a < exports_end(first->rest) && b < exports_end(second->rest)) {
    int order = strcmp(export_name(a), export_name(b));
    if (!order && a->home != b->home) {
      value symbol = export_symbol(x->rt, a);
      if (unlisted_export(first, symbol) == a && unlisted_export(second, symbol) == b &&
          export_binding(x->rt, a) != export_binding(x->rt, b) && !export_for_both(symbol))
        refuse_clash(x, second, symbol);
    }
    a += order <= 0;
    b += order >= 0;
  }
}

/* The REPL must be able to take an import back, and may make any number, so it has no lazy ones.
 * Elsewhere, only the names that have entries already are bound at once. */
static void bind_rests(struct expander *x, struct lazy_import *import) {
  struct environment *environment = x->environment;
  struct map symbols = {.arena = x->arena};
  if (environment->kind == ENVIRONMENT_INTERACTION) {
    list_import(x->rt, import, &symbols);
  } else {
    for (size_t i = 0; i < environment->entries.capacity; i++) {
      value key = {environment->entries.entries[i].key};
      if (is_symbol(key)) map_enter(&symbols, key.bits);
    }
    import->since = ++environment->clock;
    PUSH(&x->rt->permanent, environment->lazy_imports, import);
  }
  for (size_t i = 0; i < symbols.capacity; i++) {
    value symbol = {symbols.entries[i].key};
    struct binding *binding = symbol.bits ? lazy_binding(x->rt, import, symbol) : NULL;
    if (binding) bind_toplevel(x, (struct name){symbol, NULL}, binding, true);
  }
}

static void add_rest(struct expander *x, struct arena *arena, struct lazy_import *import,
                     const struct import_set *set) {
  FOR_EACH (i, import->sets)
    if (set->family == FROM_ELSEWHERE) compare_rests(x, &import->sets.items[i], set);
  struct import_set rest = {.family = set->family, .rest = set->rest, .excluded.arena = arena};
  for (size_t i = 0; i < set->excluded.capacity; i++) {
    value symbol = {set->excluded.entries[i].key};
    if (!symbol.bits) continue;
    as_symbol(symbol)->pinned = true;
    map_enter(&rest.excluded, symbol.bits);
  }
  PUSH(arena, import->sets, rest);
}

static void bind_listed(struct expander *x, const struct import_set *set,
                        const struct lazy_import *rests, struct map *bound) {
  FOR_EACH (i, set->names) {
    struct export import = set->names.items[i];
    struct map_entry *entry = map_enter(bound, import.symbol.bits);
    if (entry->pointer && entry->pointer != import.binding) refuse_clash(x, set, import.symbol);
    entry->pointer = import.binding;
    FOR_EACH (j, rests->sets) {
      const struct import_set *other = &rests->sets.items[j];
      const struct catalogue_export *export =
          other->family == set->family ? unlisted_export(other, import.symbol) : NULL;
      if (export && export_binding(x->rt, export) != import.binding &&
          binding_for_both(x->rt, import.symbol) != import.binding)
        refuse_clash(x, set, import.symbol);
    }
    bind_toplevel(x, (struct name){import.symbol, NULL}, import.binding, true);
  }
}

/* Binds the sets that are, or are not, from a report. */
static void bind_sets(struct expander *x, const struct import_set *sets, size_t count,
                      bool standard) {
  struct arena *arena =
      x->environment->kind == ENVIRONMENT_INTERACTION ? x->arena : &x->rt->permanent;
  struct lazy_import *rests = NEW(arena, struct lazy_import);
  for (const struct import_set *set = sets; set < sets + count; set++) {
    if ((set->family != FROM_ELSEWHERE) != standard) continue;
    if (set->whole_core) x->environment->parent = core_environment(x->rt);
    if (set->rest) add_rest(x, arena, rests, set);
  }
  if (rests->sets.count) bind_rests(x, rests);
  struct map bound = {.arena = x->arena};
  for (const struct import_set *set = sets; set < sets + count; set++)
    if ((set->family != FROM_ELSEWHERE) == standard) bind_listed(x, set, rests, &bound);
}

void import_declaration(struct expander *x, struct syntax *form) {
  expect_list(x->rt, form, form, 1, ANY_LENGTH, "(import import-set ...)");
  struct forms specifications = forms_from(form, 1);
  struct import_set *sets = NEW_ARRAY(x->arena, struct import_set, specifications.count);
  const struct supervisor *supervisor = expansion_supervisor(x->rt);
  bool renews = supervisor->on_import && x->environment->kind == ENVIRONMENT_INTERACTION;
  if (renews) review_libraries(x->rt);
  FOR_EACH (i, specifications) {
    if (is_textbook(x) && is_whole_prelude(specifications.items[i])) continue; /* inherited */
    sets[i] = import_set(x, form, specifications.items[i]);
    sets[i].specification = specifications.items[i];
    if (observer_of(x)) observer_of(x)->see_import(observer_of(x), x, &sets[i]);
  }
  bind_sets(x, sets, specifications.count, true);
  bind_sets(x, sets, specifications.count, false);
  for (size_t i = 0; renews && i < specifications.count; i++)
    if (sets[i].library) supervisor->on_import(x->rt, sets[i].specification->span, sets[i].library);
}
