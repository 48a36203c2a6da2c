/* The text of the built-in libraries. The build generates the table from the files under lib/. */
#ifndef RINGTAIL_SYNTAX_EMBEDDED_H
#define RINGTAIL_SYNTAX_EMBEDDED_H

#include <stddef.h>

struct embedded_file {
  const char *path; /* relative to lib/, as in "scheme/base.sld" */
  const char *text;
  size_t length;
};

/* Closed by a row whose path is NULL. */
extern const struct embedded_file embedded_files[];

#endif
