/* The command ,reload: repeats the imports whose libraries are outdated (see syntax/renewal.c). */
#include "cli/repl/repl.h"

#include "syntax/library.h"

#include <stdio.h>

struct import {
  const char *text;
  const struct library *library;
};

/* The expander's callbacks get only the instance, and a process has one REPL. */
static struct {
  struct repl *repl;
  ARRAY(struct import) imports;
  size_t renewal_count;
  bool is_reloading;
} watch;

static void note_renewal(instance *rt, const char *name) {
  (void)rt;
  repl_start_line(watch.repl);
  printf("; reloaded %s\n", name);
  if (!watch.renewal_count++ || !watch.is_reloading)
    puts("; a procedure that was entered earlier keeps the old code until it is entered again");
  (void)fflush(stdout);
}

static void note_import(instance *rt, struct span set, const struct library *library) {
  if (!set.source || library->built_in) return;
  const char *text = arena_copy(&rt->scratch, set.source->text + set.start, set.end - set.start);
  FOR_EACH (i, watch.imports) {
    if (strcmp(watch.imports.items[i].text, text) != 0) continue;
    watch.imports.items[i].library = library;
    return;
  }
  PUSH(&rt->permanent, watch.imports,
       (struct import){arena_format(&rt->permanent, "%s", text), library});
}

void watch_libraries(struct repl *repl) {
  watch.repl = repl;
  expansion_supervisor(repl->rt)->on_renewal = note_renewal;
  expansion_supervisor(repl->rt)->on_import = note_import;
}

void reload_libraries(struct repl *repl, const char *argument, struct cursor *forms) {
  (void)argument, (void)forms;
  instance *rt = repl->rt;
  review_libraries(rt);
  bool has_failed = false, has_imported = false;
  watch.is_reloading = true;
  for (size_t i = 0; i < watch.imports.count && !has_failed; i++) {
    if (!watch.imports.items[i].library->is_outdated) continue;
    const char *text = arena_format(&rt->scratch, "(import %s)", watch.imports.items[i].text);
    has_failed = !repl_run(
        repl, &(struct cursor){.source = source_create(rt, "<reload>", text, strlen(text))});
    has_imported = true;
  }
  watch.is_reloading = false;
  if (has_failed) return;
  if (repl->file) {
    printf("; loading %s again\n", repl->file);
    (void)fflush(stdout);
    repl_load(repl, repl->file);
  } else if (!has_imported) {
    puts("; no imported library has been edited");
  }
}
