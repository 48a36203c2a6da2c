/* Expands a file past its mistakes, and gathers the findings. */
#include "cli/review/review.h"

static void excuse_names(struct review *r, const struct syntax *form) {
  struct arena *arena = r->e->arena;
  struct map seen = {.arena = arena};
  ARRAY(const struct syntax *) work = {0};
  PUSH(arena, work, form);
  while (work.count) {
    const struct syntax *s = POP(work);
    if (map_enter(&seen, (uintptr_t)s)->word++) continue;
    if (is_identifier(s)) map_enter(&r->excused, s->datum.bits);
    FOR_EACH (i, *s) PUSH(arena, work, s->items[i]);
    if (s->tail) PUSH(arena, work, s->tail);
  }
}

static void note_mistake(instance *rt, void *context, const struct syntax *unscanned) {
  static const char *const bind_anything[] = {"import", "include", "include-ci",
                                              "include-library-declarations", "cond-expand"};
  struct review *r = context;
  value raised = rt->roots[ROOT_CONDITION];
  struct diagnostic told = diagnostic_of_raised(rt, r->e->arena, raised, FALSE_VALUE);
  struct diagnostic_note note = told.notes.count ? LAST(told.notes) : (struct diagnostic_note){0};
  if (!r->findings.count && is_object(raised, OBJECT_CONDITION))
    r->is_unreadable = same(as_condition(raised)->kind, make_fixnum(CONDITION_READ));
  PUSH(r->e->arena, r->findings,
       (struct finding){.span = told.span,
                        .message = told.message,
                        .hint = told.hint,
                        .note_span = note.span,
                        .note = note.message});
  r->findings.is_partial = true;
  if (!unscanned) return;
  excuse_names(r, unscanned);
  for (size_t i = 0; i < COUNT_OF(bind_anything); i++)
    r->excuses_all |= starts_with(unscanned, bind_anything[i]);
}

/* A script that may eval or load can come by any name as it runs. */
static void expand_file(instance *rt, void *context) {
  struct review *r = context;
  if (expand_program(rt, r->e->source)) return;
  r->excuses_all = true;
  expand_as_script(rt, r->e->source);
}

void review_program(struct review *r) {
  struct examination *e = r->e;
  r->excused.arena = r->names.arena = e->arena;
  *expansion_supervisor(e->rt) = (struct supervisor){.mistake = note_mistake, .context = r};
  names_watch(&r->names, e->rt, e->source);
  if (!catch_conditions(e->rt, expand_file, r)) note_mistake(e->rt, r, NULL);
  names_finish(&r->names, e->rt);

  find_program_calls(e);
  if (!r->excuses_all) find_unbound_names(e->graph, &r->excused, &r->findings);
  find_wrong_counts(e->graph, &r->findings);
  find_false_assertions(e->graph, &r->findings);
  find_doubtful_code(r);
  find_unused_names(r);
}

bool is_own_span(const struct review *r, struct span span) {
  const struct seen_source *seen = seen_source_of(&r->names, span.source);
  return seen && seen->is_own;
}

struct finding *add_warning(struct review *r, struct span span, const char *hint,
                            const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_format_list(r->e->arena, format, arguments);
  va_end(arguments);
  PUSH(r->e->arena, r->findings,
       (struct finding){.span = span, .message = message, .hint = hint, .is_warning = true});
  return &LAST(r->findings);
}
