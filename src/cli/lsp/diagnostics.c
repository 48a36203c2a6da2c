/* Publishes a document's findings, and offers fixes for names that are unbound. */
#include "cli/lsp/server.h"

#include <stdlib.h>

enum { SHOWN_LIMIT = 1000, LSP_ERROR = 1, LSP_WARNING = 2, TAG_UNNECESSARY = 1 };

static void put_note(struct writer *out, const struct study *study, struct span span,
                     const char *text) {
  struct page *page = page_of(study, span.source);
  if (!page) return;
  put_json(out, "'relatedInformation':[{'message':%s,'location':{", text);
  put_place(out, page, span);
  put_json(out, "}}]");
}

/* The first import, which is the way to any other file. */
static struct span place_for_others(const struct view *view) {
  const struct outline *outline = outline_of(view->page);
  for (uint32_t i = 0; i < outline->pieces.count; i++)
    if (list_starts_with(outline, i, "import")) {
      const struct piece *word = &outline->pieces.items[outline->pieces.items[i].first[0]];
      return (struct span){view->source, word->start, word->end};
    }
  return (struct span){view->source, 0, 0};
}

static void put_finding(struct server *s, struct writer *out, const struct view *view,
                        const struct finding *finding) {
  struct span span = finding->span;
  const char *message = finding->message;
  if (finding->hint) message = arena_format(&s->arena, "%s\nhint: %s", message, finding->hint);
  put_json(out, "{'source':'ringtail','severity':%u",
           finding->is_warning ? LSP_WARNING : LSP_ERROR);
  if (span.source == view->source) {
    if (finding->note) put_note(out, view->study, finding->note_span, finding->note);
  } else {
    put_note(out, view->study, span, finding->message);
    if (span.source)
      message = arena_format(&s->arena, "%s:%u: %s", span.source->name,
                             source_position(span.source, span.start).line, message);
    span = place_for_others(view);
  }
  if (finding->is_unneeded) put_json(out, "'tags':[%u]", TAG_UNNECESSARY);
  put_range(out, "range", view->page, span.start, span.end);
  put_json(out, "'message':%s}", message);
}

/* A file that a library includes is told only of itself. */
static bool concerns(const struct view *view, const struct finding *finding) {
  if (finding->is_unneeded && view->study->review.is_unreadable) return false;
  return finding->span.source == view->source ||
         (!finding->is_warning && view->source == view->study->e.source);
}

static void remember_dependencies(struct server *s, struct document *document,
                                  const struct study *study) {
  free(document->dependencies);
  document->dependencies = NULL;
  if (study->review.findings.is_partial) return;
  size_t length = 1;
  FOR_EACH (i, study->pages) length += strlen(study->pages.items[i]->path) + 1;
  char *end = document->dependencies = malloc(length);
  if (!end) raise_out_of_memory(s->rt);
  FOR_EACH (i, study->pages) end = stpcpy(stpcpy(end, study->pages.items[i]->path), "\n");
}

void publish_diagnostics(struct server *s, struct document *document) {
  document->needs_diagnostics = false;
  struct view view = view_document(s, document);
  struct findings *findings = &view.study->review.findings;
  sort_findings(findings);
  struct writer out = {.arena = &s->arena};
  put_json(&out, "{'uri':%s,'version':%u,'diagnostics':[", document->uri, document->version);
  for (size_t i = 0, shown = 0; i < findings->count && shown < SHOWN_LIMIT; i++) {
    if (!concerns(&view, &findings->items[i])) continue;
    put_finding(s, &out, &view, &findings->items[i]);
    shown++;
  }
  put_json(&out, "]}");
  notify(s, "textDocument/publishDiagnostics", &out);
  remember_dependencies(s, document, view.study);
}

static void put_fix(struct server *s, const char *title, struct page *page, uint32_t start,
                    uint32_t end, const char *text) {
  put_json(&s->out, "{'title':%s,'kind':'quickfix','edit':{'changes':{%s:[{'newText':%s", title,
           page->uri, text);
  put_range(&s->out, "range", page, start, end);
  put_json(&s->out, "}]}}}");
}

/* The last import before `offset` that is at top level or in the library around that place. */
static const struct piece *import_for(const struct outline *outline, uint32_t offset) {
  const struct piece *found = NULL;
  for (uint32_t i = 0; i < outline->pieces.count && outline->pieces.items[i].start < offset; i++) {
    const struct piece *piece = &outline->pieces.items[i];
    if (!list_starts_with(outline, i, "import") || piece->closer == NO_PIECE) continue;
    if (piece->parent == NO_PIECE || (outline->pieces.items[piece->parent].parent == NO_PIECE &&
                                      datum_end(outline, piece->parent) >= offset))
      found = piece;
  }
  return found;
}

static void offer_import(struct server *s, const struct view *view, uint32_t offset,
                         const char *sets) {
  struct page *page = page_of(view->study, view->study->e.source);
  const struct outline *outline = outline_of(page);
  const struct piece *import = import_for(outline, page == view->page ? offset : page->length - 1);
  const char *title = arena_format(&s->arena, "Import %s", sets);
  if (import) {
    uint32_t end = outline->pieces.items[import->closer].start;
    put_fix(s, title, page, end, end, arena_format(&s->arena, " %s", sets));
    return;
  }
  uint32_t first = 0;
  while (outline->pieces.items[first].kind != PIECE_OPEN && first + 1 < outline->pieces.count)
    first++;
  uint32_t start = outline->pieces.items[first].start;
  put_fix(
      s, title, page, start, start,
      arena_format(&s->arena, "(import %s)%s", sets, strstr(page->text, "\r\n") ? "\r\n" : "\n"));
}

void offer_fixes(struct server *s) {
  enum { FIXED_LIMIT = 10 };
  struct view view = view_document(s, wanted_document(s));
  uint32_t start = offset_of(view.page, json_at(s->parameters, "range.start"));
  uint32_t end = offset_of(view.page, json_at(s->parameters, "range.end"));
  put_json(&s->out, "[");
  for (size_t i = 0, fixed = 0; i < view.seen->sightings.count && fixed < FIXED_LIMIT; i++) {
    const struct sighting *name = &view.seen->sightings.items[i];
    if (name->span.end < start || name->span.start > end || !is_unbound(name->entity)) continue;
    struct remedies remedies =
        unbound_name_remedies(view.study->e.rt, name->entity->binding->global);
    if (remedies.import_sets) offer_import(s, &view, name->span.start, remedies.import_sets);
    if (remedies.name)
      put_fix(s, arena_format(&s->arena, "Change to %s", remedies.name), view.page,
              name->span.start, name->span.end, remedies.name);
    fixed++;
  }
  put_json(&s->out, "]");
}
