/* Reads source files, and turns offsets into lines and columns. */
#include "runtime/source.h"

#include "runtime/instance.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { SOURCE_SIZE_LIMIT = 1 << 30 };

const struct source *source_create(instance *rt, const char *name, const char *text,
                                   size_t length) {
  static const char byte_order_mark[] = {'\xef', '\xbb', '\xbf'};
  if (length >= sizeof byte_order_mark && !memcmp(text, byte_order_mark, sizeof byte_order_mark)) {
    text += sizeof byte_order_mark;
    length -= sizeof byte_order_mark;
  }
  struct source *source = NEW(&rt->permanent, struct source);
  source->name = arena_copy(&rt->permanent, name, strlen(name));
  source->text = arena_copy(&rt->permanent, text, length);
  source->length = length;
  return source;
}

const struct source *source_read_file(instance *rt, const char *path) {
  bool standard_input = !strcmp(path, "-");
  int file = standard_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return NULL;
  ARRAY(char) text = {0};
  text.capacity = 1 << 14;
  text.items = arena_allocate(&rt->scratch, text.capacity);
  ssize_t got;
  while ((got = read(file, text.items + text.count, text.capacity - text.count)) > 0) {
    text.count += (size_t)got;
    if (text.count >= SOURCE_SIZE_LIMIT) break;
    if (text.count == text.capacity)
      text.items = arena_grow(&rt->scratch, text.items, &text.capacity, 1);
  }
  int error = got > 0 ? EFBIG : errno;
  if (!standard_input) close(file);
  errno = error;
  if (got) return NULL;
  return source_create(rt, standard_input ? "<stdin>" : path, text.items, text.count);
}

struct position source_position(const struct source *source, uint32_t offset) {
  const char *text = source->text;
  struct position position = {.line = 1, .column = 1};
  for (uint32_t i = 0; i < offset && i < source->length; i++) {
    bool before_line_feed = i + 1 < source->length && text[i + 1] == '\n';
    if (text[i] == '\n' || (text[i] == '\r' && !before_line_feed))
      position = (struct position){position.line + 1, 1, i + 1, 0};
    else if ((text[i] & 0xc0) != 0x80)
      position.column++;
  }
  uint32_t end = position.line_start;
  while (end < source->length && text[end] != '\n' && text[end] != '\r') end++;
  position.line_end = end;
  return position;
}
