/* Checks that docs/reference.md has a line for each name that a built-in library exports. */
#include "cli/reference.h"

#include "api/session.h"
#include "runtime/condition.h"

#include <stdio.h>

static void count_missing(instance *rt, void *missing) {
  struct map seen = {.arena = &rt->permanent};
  for (const struct catalogue_library *library = catalogue; library->name; library++) {
    for (const struct catalogue_export *export = first_export(library);
         !is_private(library) && export < exports_end(library); export ++) {
      if (map_enter(&seen, export->outer + 1)->word++) continue;
      if (!describe_built_in(rt, &rt->scratch, export_name(export), NULL).text) {
        printf("no line for %s of %s\n", export_name(export), library->name);
        ++*(int *)missing;
      }
      arena_free(&rt->scratch);
    }
  }
}

int main(void) {
  struct options options = default_options();
  instance *rt = session_create(&options);
  int missing = 0;
  bool has_counted = rt && catch_conditions(rt, count_missing, &missing);
  if (rt) instance_destroy(rt);
  return !has_counted || missing;
}
