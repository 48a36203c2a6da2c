/* Places as the protocol has them: URIs, and lines and columns from 0 in the unit that was agreed.
 */
#include "cli/lsp/server.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

static const char file_scheme[] = "file://";

const char *canonical_path(struct arena *arena, const char *path) {
  char resolved[PATH_MAX];
  if (realpath(path, resolved)) return arena_format(arena, "%s", resolved);
  const char *name = strrchr(path, '/');
  if (name && realpath(arena_copy(arena, path, (size_t)(name - path)), resolved))
    return arena_format(arena, "%s%s", resolved, name);
  return arena_format(arena, "%s", path);
}

/* A document that is no file has its URI for a path. */
const char *path_of_uri(struct arena *arena, const char *uri) {
  if (strncmp(uri, file_scheme, strlen(file_scheme)) != 0) return arena_format(arena, "%s", uri);
  uri += strlen(file_scheme);
  uri += strcspn(uri, "/");
  char *path = arena_allocate(arena, strlen(uri) + 1), *end = path;
  for (; *uri; uri++) {
    bool is_escape =
        *uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
    *end++ = is_escape ? (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : *uri;
    if (is_escape) uri += 2;
  }
  return canonical_path(arena, path);
}

static const char *uri_of_path(struct arena *arena, const char *path) {
  char *uri = arena_allocate(arena, sizeof file_scheme + 3 * strlen(path)),
       *end = stpcpy(uri, file_scheme);
  for (const unsigned char *at = (const unsigned char *)path; *at; at++)
    end +=
        sprintf(end, (*at < 0x80 && isalnum(*at)) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
  return uri;
}

struct page *make_page(struct server *s, struct arena *arena, const char *path, const char *text,
                       size_t length) {
  const struct document *document = find_document(s, path);
  struct page *page = NEW(arena, struct page);
  *page = (struct page){.path = path,
                        .text = text,
                        .code = text,
                        .length = (uint32_t)length,
                        .unit = s->unit,
                        .arena = arena};
  page->uri = document ? arena_format(arena, "%s", document->uri) : uri_of_path(arena, path);
  return page;
}

const struct outline *outline_of(struct page *page) {
  if (page->outline) return page->outline;
  struct outline outline = make_outline(page->arena, page->code, page->length);
  return page->outline = arena_copy(page->arena, &outline, sizeof outline);
}

static void find_lines(struct page *page) {
  if (page->line_starts.count) return;
  PUSH(page->arena, page->line_starts, 0);
  for (uint32_t i = 0; i < page->length; i++)
    if (page->text[i] == '\n' || (page->text[i] == '\r' && page->text[i + 1] != '\n'))
      PUSH(page->arena, page->line_starts, i + 1);
}

/* Of a character, counted at its first byte. */
static uint32_t width_at(const struct page *page, uint32_t offset) {
  uint8_t byte = (uint8_t)page->text[offset];
  if (page->text[offset] == INSERTED) return 0;
  if (page->unit == COLUMN_UTF8) return 1;
  return (byte & 0xc0) == 0x80 ? 0 : byte >= 0xf0 && page->unit == COLUMN_UTF16 ? 2 : 1;
}

struct line_and_column locate(struct page *page, uint32_t offset) {
  find_lines(page);
  if (offset > page->length) offset = page->length;
  uint32_t line = 0;
  for (uint32_t high = (uint32_t)page->line_starts.count; high - line > 1;) {
    uint32_t middle = line + (high - line) / 2;
    *(page->line_starts.items[middle] <= offset ? &line : &high) = middle;
  }
  uint32_t start = page->line_starts.items[line];
  if (page->last_offset < start ||
      (page->last_offset > offset && page->last_offset - offset > offset - start) ||
      (line + 1 < page->line_starts.count &&
       page->last_offset >= page->line_starts.items[line + 1])) {
    page->last_offset = start;
    page->last_column = 0;
  }
  while (page->last_offset < offset) page->last_column += width_at(page, page->last_offset++);
  while (page->last_offset > offset) page->last_column -= width_at(page, --page->last_offset);
  return (struct line_and_column){line, page->last_column};
}

uint32_t offset_of(struct page *page, const struct json *position) {
  find_lines(page);
  uint32_t line = json_count(position, "line"), wanted = json_count(position, "character");
  uint32_t end = page->length;
  while (end && page->text[end - 1] == INSERTED) end--;
  if (line >= page->line_starts.count) return end;
  uint32_t offset = page->line_starts.items[line];
  for (uint32_t column = 0; offset < end && !ends_line(page->text[offset]); offset++) {
    if (column >= wanted && (page->text[offset] & 0xc0) != 0x80 && page->text[offset] != INSERTED)
      break;
    column += width_at(page, offset);
  }
  return offset;
}

void put_position(struct writer *out, const char *key, struct page *page, uint32_t offset) {
  struct line_and_column at = locate(page, offset);
  put_json(out, "%s:{'line':%u,'character':%u}", key, at.line, at.column);
}

void put_range(struct writer *out, const char *key, struct page *page, uint32_t start,
               uint32_t end) {
  put_json(out, key ? "%s:{" : "{", key);
  put_position(out, "start", page, start);
  put_position(out, "end", page, end);
  put_json(out, "}");
}

void put_place(struct writer *out, struct page *page, struct span span) {
  put_json(out, "'uri':%s", page->uri);
  put_range(out, "range", page, span.start, span.end);
}
