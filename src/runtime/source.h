/* Source text, and places in it. */
#ifndef RINGTAIL_RUNTIME_SOURCE_H
#define RINGTAIL_RUNTIME_SOURCE_H

#include "runtime/value.h"

/* Lives as long as the instance. */
struct source {
  const char *name;
  const char *text; /* UTF-8, without a byte-order mark */
  size_t length;
  bool built_in; /* part of Ringtail's own libraries, which reports keep out of sight */
  bool vouched;  /* the file of a library that the host allows, or one that such a file includes */
  const struct position *milestones; /* at regular offsets, to count on from; may be NULL */
};

/* Bytes [start, end) of a source. `source` is NULL for code that was never text. */
struct span {
  const struct source *source;
  uint32_t start, end;
};

static inline bool same_span(struct span a, struct span b) {
  return a.source == b.source && a.start == b.start && a.end == b.end;
}

static inline bool span_contains(struct span outer, struct span inner) {
  return outer.source == inner.source && outer.start <= inner.start && inner.end <= outer.end;
}

struct position {
  uint32_t line, column;         /* from 1; the column counts characters */
  uint32_t line_start, line_end; /* the line's bytes, without its ending */
};

/* Copies `name` and `text`. */
const struct source *source_create(instance *rt, const char *name, const char *text, size_t length);
/* The same, for a text that does not start on line 1. */
const struct source *source_create_at(instance *rt, const char *name, const char *text,
                                      size_t length, uint32_t line);
/* Reads a file, or standard input for "-". Gives NULL with errno set if it cannot. */
const struct source *source_read_file(instance *rt, const char *path);

/* A line ends at LF, CRLF or a lone CR. The time does not grow with the size of a user's source. */
struct position source_position(const struct source *source, uint32_t offset);

#endif
