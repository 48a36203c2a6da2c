/* Notices that a library's files have been edited, for the REPL.
 *
 * A library is *outdated* if one of its files differs from what was expanded, or if it imports one
 * that is. The next import of it then expands it again, as a new library with new variables. */
#include "syntax/library.h"

void note_library_file(struct expander *x, const struct source *source) {
  if (x->importer) PUSH(&x->rt->permanent, x->importer->library->files, source);
}

/* A file that cannot be read any more has nothing newer to offer. */
static bool is_edited(instance *rt, const struct source *source) {
  struct arena_mark mark = arena_mark(&rt->permanent);
  const struct source *now = source_read_file(rt, source->name);
  bool differs =
      now && (now->length != source->length || memcmp(now->text, source->text, now->length) != 0);
  arena_release(&rt->permanent, mark);
  return differs;
}

static bool review(instance *rt, struct map *reviewed, struct library *library) {
  check_c_stack(rt);
  if (library->is_outdated || map_enter(reviewed, (uintptr_t)library)->word++)
    return library->is_outdated;
  FOR_EACH (i, library->files) library->is_outdated |= is_edited(rt, library->files.items[i]);
  FOR_EACH (i, library->imports)
    library->is_outdated |= review(rt, reviewed, library->imports.items[i]);
  return library->is_outdated;
}

void review_libraries(instance *rt) {
  struct library_table *table = library_table(rt);
  struct map reviewed = {.arena = &rt->scratch};
  for (size_t i = 0; i < table->libraries.capacity; i++) {
    struct library *library = table->libraries.entries[i].pointer;
    if (library && review(rt, &reviewed, library))
      table->import_environments = (struct map){.arena = &rt->permanent};
  }
}

bool renew_in_place(struct expander *x, const struct library *outdated) {
  if (!outdated || outdated->has_own_file || !outdated->definition.source) return false;
  struct source_reader reader = {.source = outdated->definition.source,
                                 .offset = outdated->definition.start};
  struct syntax *form = syntax_read(x->arena, &reader);
  if (!form || !is_library_form(form)) return false; /* a macro made it */
  define_library(x, form);
  return true;
}
