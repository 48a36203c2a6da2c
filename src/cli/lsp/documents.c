/* The texts that the editor has open, and formatting, which needs nothing but a text. */
#include "cli/lsp/server.h"

#include <stdlib.h>

struct document *find_document(const struct server *s, const char *path) {
  struct document *document = s->documents;
  while (document && strcmp(document->path, path) != 0) document = document->next;
  return document;
}

static const char *wanted_uri(struct server *s) {
  const char *uri = json_text(s->parameters, "textDocument.uri");
  if (!uri) REFUSE(s, "expected a textDocument with a uri");
  return uri;
}

/* Where the list has it, or its end. */
static struct document **link_to(struct server *s, const char *uri) {
  struct document **link = &s->documents;
  while (*link && strcmp((*link)->uri, uri) != 0) link = &(*link)->next;
  return link;
}

struct document *wanted_document(struct server *s) {
  struct document *document = *link_to(s, wanted_uri(s));
  if (!document) REFUSE(s, "%s is not open", wanted_uri(s));
  return document;
}

void free_document(struct document *document) {
  free(document->uri);
  free(document->path);
  free(document->text);
  free(document->root);
  free(document->dependencies);
  free(document);
}

static void note_change(struct server *s, const char *path) {
  s->generation++;
  for (struct document *each = s->documents; each; each = each->next)
    each->needs_diagnostics |= !path || !each->dependencies || strstr(each->dependencies, path);
}

void note_changed_files(struct server *s) {
  for (struct document *each = s->documents; each; each = each->next) {
    free(each->root);
    each->root = NULL;
  }
  note_change(s, NULL);
}

static void replace_text(struct server *s, struct document *document, size_t start, size_t end,
                         const struct json *new) {
  size_t length = document->length - (end - start) + new->count;
  char *text = length <= MESSAGE_SIZE_LIMIT ? malloc(length + 1) : NULL;
  if (!text) raise_out_of_memory(s->rt);
  memcpy(mempcpy(mempcpy(text, document->text, start), new->text, new->count), document->text + end,
         document->length - end + 1);
  free(document->text);
  document->text = text;
  document->length = length;
}

void open_document(struct server *s) {
  const char *uri = wanted_uri(s), *path = path_of_uri(&s->arena, uri);
  const struct json *text = json_at(s->parameters, "textDocument.text");
  if (!text->text) return;
  if (*link_to(s, uri)) close_document(s);
  struct document *document = malloc(sizeof *document);
  if (!document) raise_out_of_memory(s->rt);
  *document = (struct document){s->documents, strdup(uri), strdup(path), strdup(""),
                                .version = json_count(s->parameters, "textDocument.version")};
  if (!document->uri || !document->path || !document->text) {
    free_document(document);
    raise_out_of_memory(s->rt);
  }
  s->documents = document;
  replace_text(s, document, 0, 0, text);
  note_change(s, path);
}

void change_document(struct server *s) {
  struct document *document = wanted_document(s);
  *link_to(s, document->uri) = document->next;
  document->next = s->documents;
  s->documents = document;
  document->version = json_count(s->parameters, "textDocument.version");
  document->needs_diagnostics = true;
  note_change(s, document->path);
  const struct json *changes = json_array(s->parameters, "contentChanges");
  FOR_EACH (i, *changes) {
    const struct json *range = json_at(&changes->items[i], "range"),
                      *text = json_at(&changes->items[i], "text");
    struct arena_mark mark = arena_mark(&s->arena);
    struct page *page = make_page(s, &s->arena, document->path, document->text, document->length);
    uint32_t start = range->count ? offset_of(page, json_at(range, "start")) : 0;
    uint32_t end = range->count ? offset_of(page, json_at(range, "end")) : page->length;
    arena_release(&s->arena, mark);
    if (text->text && start <= end) replace_text(s, document, start, end, text);
  }
}

void close_document(struct server *s) {
  struct document *document = wanted_document(s);
  struct writer cleared = {.arena = &s->arena};
  put_json(&cleared, "{'uri':%s,'diagnostics':[]}", document->uri);
  *link_to(s, document->uri) = document->next;
  note_change(s, document->path);
  free_document(document);
  notify(s, "textDocument/publishDiagnostics", &cleared);
}

void format_document(struct server *s) {
  const struct document *document = wanted_document(s);
  struct page *page = make_page(s, &s->arena, document->path, document->text, document->length);
  const struct json *range = json_at(s->parameters, "range");
  uint32_t first = json_count(range, "start.line");
  uint32_t end = range->count ? offset_of(page, json_at(range, "end")) : page->length;
  struct respacings changes = format_outline(&s->arena, outline_of(page));
  put_json(&s->out, "[");
  FOR_EACH (i, changes) {
    struct respacing change = changes.items[i];
    if (locate(page, change.start).line < first || change.start >= end) continue;
    put_json(&s->out, "{'newText':%s", arena_format(&s->arena, "%*s", (int)change.spaces, ""));
    put_range(&s->out, "range", page, change.start, change.end);
    put_json(&s->out, "}");
  }
  put_json(&s->out, "]");
}
