/* Finds a name's line in the reference page, whose own first lines give its notation. */
#include "cli/reference.h"

#include "runtime/numeric_vector.h"
#include "runtime/symbol.h"

extern const char reference_page[];

static bool ends_pattern(char c) { return c == ' ' || c == ')' || c == '`'; }

static bool matches(const char *pattern, const char *name);

static bool matches_after(const char *prefix, size_t length, const char *pattern,
                          const char *name) {
  if (length != 1 || *prefix != '@')
    return !strncmp(name, prefix, length) && matches(pattern, name + length);
  for (enum element i = 0; i < NO_ELEMENT; i++)
    if (matches_after(element_types[i].tag, strlen(element_types[i].tag), pattern, name))
      return true;
  return false;
}

static bool matches(const char *pattern, const char *name) {
  if (ends_pattern(*pattern)) return !*name;
  if (*pattern != '{') return matches_after(pattern, 1, pattern + 1, name);
  const char *rest = strchr(pattern, '}') + 1;
  for (const char *choice = pattern + 1; choice < rest; choice += strcspn(choice, ",}") + 1)
    if (matches_after(choice, strcspn(choice, ",}"), rest, name)) return true;
  return false;
}

/* A line has one or more forms in backquotes, and then a colon and the text. */
static bool describe_by_line(struct arena *arena, const char *line, const char *name,
                             struct description *description) {
  for (const char *form = line + strlen("- "); *form == '`';
       form = strchr(form + 1, '`') + strlen("`, ")) {
    const char *pattern = form + 1 + (form[1] == '(');
    if (matches(pattern, name)) {
      const char *after = pattern + strcspn(pattern, " )`"),
                 *text = strstr(form, "`: ") + strlen("`: ");
      description->signature = arena_format(arena, "%s%s%.*s", form[1] == '(' ? "(" : "", name,
                                            (int)strcspn(after, "`"), after);
      description->text = arena_copy(arena, text, strcspn(text, "\n"));
      return true;
    }
    if (strchr(form + 1, '`')[1] == ':') break;
  }
  return false;
}

static bool exports(instance *rt, const struct catalogue_library *library, const char *name,
                    const struct binding *binding) {
  const struct catalogue_export *export =
      library ? catalogue_export(library, symbol_pinned(rt, name)) : NULL;
  return export && !is_private(library) && (!binding || export_binding(rt, export) == binding);
}

struct description describe_built_in(instance *rt, struct arena *arena, const char *name,
                                     const struct binding *binding) {
  static const char heading[] = "## `";
  struct description best = {0};
  const char *section = NULL;
  for (const char *line = reference_page; *line; line = strchr(line, '\n') + 1) {
    struct description found;
    if (!strncmp(line, heading, strlen(heading))) section = line + strlen(heading);
    if (!section || *line != '-' || !describe_by_line(arena, line, name, &found)) continue;
    found.library = arena_copy(arena, section, strcspn(section, "`"));
    if (exports(rt, catalogue_find(found.library), name, binding)) return found;
    if (!best.text) best = found;
  }
  best.library = NULL;
  for (const struct catalogue_library *library = catalogue; library->name; library++)
    if ((!best.library || is_in_family(library, "scheme")) && exports(rt, library, name, binding) &&
        !(best.library && !strcmp(library->name, "(scheme r5rs)")))
      best.library = library->name;
  return best;
}

const char *built_in_spelling(const struct binding *binding, const char *otherwise) {
  switch (binding->kind) {
  case BINDING_PRIMITIVE: return primitive_spelling(binding->primitive);
  case BINDING_GLOBAL: return symbol_name(binding->global->name);
  case BINDING_KEYWORD: return keyword_spelling(binding->keyword);
  default: return otherwise;
  }
}

const char *clause_signature(struct arena *arena, const char *name, const struct clause *clause) {
  enum { SHOWN_PARAMETERS = 64 };
  const char *text = name;
  for (uint32_t i = 0; i < clause->required + clause->has_rest && i < SHOWN_PARAMETERS; i++)
    text = arena_format(arena, "%s %s%s", text, i == clause->required ? ". " : "",
                        symbol_name(clause->parameters[i]->name));
  return arena_format(arena, "(%s)", text);
}

static const char *line_start(const char *text, const char *at) {
  while (at > text && at[-1] != '\n') at--;
  return at;
}

const char *comment_above(struct arena *arena, const char *text, uint32_t offset) {
  enum { SHOWN_LINES = 40 };
  const char *comment = NULL, *line = line_start(text, text + offset);
  for (int count = 0; line > text && count < SHOWN_LINES; count++) {
    line = line_start(text, line - 1);
    const char *at = line + strspn(line, " \t");
    if (*at != ';') break;
    at += strspn(at, ";");
    at += *at == ' ';
    comment = arena_format(arena, "%.*s%s%s", (int)strcspn(at, "\r\n"), at, comment ? "\n" : "",
                           comment ? comment : "");
  }
  return comment;
}
