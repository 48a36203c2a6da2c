/* The files that a command makes. A command that fails leaves the old ones as they were. */
#ifndef RINGTAIL_CLI_OUTPUT_H
#define RINGTAIL_CLI_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

struct output {
  const char *path;
  const char *bytes;
  size_t length;
  bool executable;
};

/* Writes each beside its path, and only then moves them all into place. Refuses to replace the file
 * `source`. Gives an exit status, having reported any failure. */
int write_outputs(const struct output *outputs, size_t count, const char *source);

#endif
