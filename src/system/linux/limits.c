/* The limits on memory that Linux tells of only in files. A file that is missing sets no limit. */
#include "system/system.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_SIZE = 1 << 13, NEVER_OVERCOMMIT = 2, KIB = 1 << 10 };

static char *read_text(const char *path, char text[TEXT_SIZE]) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  ssize_t size = file < 0 ? 0 : read(file, text, TEXT_SIZE - 1);
  if (file >= 0) close(file);
  text[size > 0 ? size : 0] = 0;
  return text;
}

/* SIZE_MAX if the text does not start with one, as "max" does not. */
static size_t number_in(const char *text) {
  char *end;
  size_t number = strtoull(text, &end, 10);
  return end == text ? SIZE_MAX : number;
}

/* Every group above has its say. A container may see only its own group, mounted as the root. */
static size_t group_limit(const char *mount, char *group, const char *file) {
  size_t least = SIZE_MAX;
  for (char *end = strchr(group, 0); end; end = strrchr(group, '/')) {
    char path[PATH_MAX], text[TEXT_SIZE];
    *end = 0;
    (void)snprintf(path, sizeof path, "%s%s/%s", mount, group, file);
    size_t limit = number_in(read_text(path, text));
    if (limit < least) least = limit;
  }
  return least;
}

/* A line is NUMBER:CONTROLLERS:GROUP. That of version 2 names no controller, and governs memory
 * unless a line of version 1 does. */
size_t memory_container_limit(void) {
  char text[TEXT_SIZE], *unified = NULL;
  for (char *rest = read_text("/proc/self/cgroup", text), *line; (line = strsep(&rest, "\n"));) {
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    if (!line) continue;
    if (!*controllers) unified = line;
    for (const char *name; (name = strsep(&controllers, ","));)
      if (!strcmp(name, "memory"))
        return group_limit("/sys/fs/cgroup/memory", line, "memory.limit_in_bytes");
  }
  return unified ? group_limit("/sys/fs/cgroup", unified, "memory.max") : SIZE_MAX;
}

static size_t number_after(const char *text, const char *label) {
  const char *found = strstr(text, label);
  return found ? number_in(found + strlen(label)) : SIZE_MAX;
}

size_t memory_commit_limit(void) {
  char text[TEXT_SIZE];
  if (number_in(read_text("/proc/sys/vm/overcommit_memory", text)) != NEVER_OVERCOMMIT)
    return SIZE_MAX;
  read_text("/proc/meminfo", text);
  size_t limit = number_after(text, "CommitLimit:"), used = number_after(text, "Committed_AS:");
  if (limit == SIZE_MAX || used == SIZE_MAX) return SIZE_MAX;
  return limit > used ? (limit - used) * KIB : 0;
}
