/* The freestanding translator from end to end. It works from the core tree, so that the C keeps the
 * shape and the names of the source. */
#include "backend/freestanding/freestanding.h"

#include "backend/freestanding/printer.h"

static void read_program(struct translator *t) {
  if (!expand_program(t->rt, t->source))
    REFUSE(t, ((struct span){t->source, 0, 0}), "start it with (import (scheme base) (ringtail c))",
           "a file that mentions eval or load must begin with an import to be translated");
  for (struct toplevel_form form; toplevel_take(t->rt, &form);)
    PUSH(t->arena, t->forms, (struct c_form){.toplevel = form});
}

static const char *header_path_for(struct translator *t, const char *code_path) {
  size_t length = strlen(code_path);
  if (length > 2 && !strcmp(code_path + length - 2, ".c")) length -= 2;
  return arena_format(t->arena, "%.*s.h", (int)length, code_path);
}

/* An #include has no escapes. */
static const char *includable_name(struct translator *t, const char *path) {
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  for (const char *at = name; *at; at++)
    if ((unsigned char)*at < ' ' || strchr("\"\\'", *at) || !strncmp(at, "??", 2))
      REFUSE(t, ((struct span){0}), "leave out quotes, backslashes, control characters and ??",
             "C cannot include a header that is named %s", name);
  return name;
}

struct freestanding_output emit_freestanding(instance *rt, const struct source *source,
                                             const char *code_path) {
  struct arena *arena = &rt->permanent;
  struct translator translator = {
      .rt = rt, .arena = arena, .source = source, .facts.arena = arena, .line_starts.arena = arena};
  struct translator *t = &translator;
  struct freestanding_output output = {.header_path = header_path_for(t, code_path)};
  const char *header_name = includable_name(t, output.header_path);

  read_program(t);
  survey_program(t);
  infer_functions(t);
  group_functions(t);
  FOR_EACH (i, t->groups) {
    struct c_group *group = t->groups.items[i];
    FOR_EACH (j, group->members) convert_function(t, group->members.items[j]);
    find_c_needs(t, group);
    measure_arrays(t, group);
  }
  find_signs(t);

  struct c_printer printer = {.t = t};
  name_globals(&printer);
  output.code = code_text(&printer, header_name);
  output.header = header_text(&printer);
  return output;
}
