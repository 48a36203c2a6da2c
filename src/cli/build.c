/* `ringtail build`: an executable is a copy of this one, with a bundle after its end. */
#include "cli/build.h"

#include "cli/gather.h"
#include "cli/output.h"
#include "cli/strip.h"
#include "cli/subcommands.h"
#include "report/diagnostic.h"
#include "runtime/condition.h"
#include "system/system.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

/* The copy is found by its label and told where its bundle is. So the command itself has no file to
 * look at when it starts, and a copy that has lost its bundle knows it. */
struct bookmark {
  char label[32];
  uint64_t offset, length;
};

static const volatile struct bookmark bookmark = {"Ringtail keeps its bundle at", 0, 0};

bool is_built_program(void) { return bookmark.length; }

int run_built_program(struct launch launch) {
  struct bundle bundle = {.bytes.items = malloc(bookmark.length + 1)};
  FILE *self = bundle.bytes.items ? process_open_executable() : NULL;
  int status = STATUS_UNCAUGHT;
  if (self) {
    if (!fseek(self, (long)bookmark.offset, SEEK_SET))
      bundle.bytes.count = fread(bundle.bytes.items, 1, bookmark.length, self);
    (void)fclose(self);
    status = run_bundle(&bundle, launch);
  } else {
    perror("error: this executable cannot read its own file");
  }
  free(bundle.bytes.items);
  return status;
}

/* Gives NULL with errno set if it cannot. */
static char *read_self(size_t *length, size_t room) {
  FILE *self = process_open_executable();
  if (!self) return NULL;
  struct stat status;
  char *bytes = fstat(fileno(self), &status) ? NULL : malloc((size_t)status.st_size + room);
  if (bytes) *length = fread(bytes, 1, (size_t)status.st_size, self);
  if (bytes && ferror(self)) {
    free(bytes);
    bytes = NULL;
  }
  (void)fclose(self);
  return bytes;
}

static int write_executable(instance *rt, const struct command *command, const char *path,
                            const struct bundle *bundle) {
  size_t length = 0;
  char *bytes = read_self(&length, bundle->bytes.count);
  if (bytes) length = strip_executable(bytes, length);
  struct bookmark mark = bookmark;
  char *place = bytes ? memmem(bytes, length, &mark, sizeof mark) : NULL;
  int status = STATUS_UNCAUGHT;
  if (place) {
    mark.offset = length;
    mark.length = bundle->bytes.count;
    memcpy(place, &mark, sizeof mark);
    memcpy(bytes + length, bundle->bytes.items, mark.length);
    struct output output = {path, bytes, length + mark.length, .executable = true};
    status = write_outputs(rt, &output, 1, command->operands[0]);
  } else {
    report_error(rt, stderr, "cannot copy Ringtail's own executable: %s",
                 strerror(bytes ? ENOEXEC : errno));
  }
  free(bytes);
  return status;
}

static void gather(instance *rt, struct translation *translation) {
  const struct bundle *bundle = gather_program(rt, translation->source);
  translation->status = write_executable(rt, translation->command, translation->path, bundle);
}

static int run_build(instance *rt, const struct command *command) {
  return translate_file(rt, command, gather);
}

const struct subcommand build_subcommand = {
    .name = "build",
    .usage = "FILE -o EXE",
    .summary = "make a standalone executable",
    .least_operands = 1,
    .most_operands = 1,
    .short_options = "o:",
    .run = run_build,
};
