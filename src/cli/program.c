#include "cli/program.h"

#include "api/process.h"
#include "report/diagnostic.h"
#include "runtime/condition.h"

#include <errno.h>

struct reading {
  const char *path;
  const struct source *source;
};

static void read_file(instance *rt, void *context) {
  struct reading *reading = context;
  reading->source = source_read_file(rt, reading->path);
}

const struct source *read_program_file(instance *rt, const char *path, int *status) {
  struct reading reading = {path, NULL};
  if (!catch_conditions(rt, read_file, &reading)) {
    *status = conclude(rt, OUTCOME_REFUSED);
  } else if (!reading.source) {
    report_error(rt, stderr, "cannot read %s: %s", path, strerror(errno));
    *status = STATUS_USAGE;
  }
  return reading.source;
}
