/* Gives each input to the target, in an instance that is collected afterwards. */
#include "fuzz.h"

#include "api/session.h"
#include "report/diagnostic.h"
#include "runtime/condition.h"

#include <stdio.h>
#include <stdlib.h>

/* Making an instance takes far longer than an input does, but sources live as long as it. The small
 * heap refuses the huge integers that would otherwise take all the time. */
enum { INPUTS_PER_INSTANCE = 500, HEAP_LIMIT = 1 << 21, LIBRARY_HEAP_LIMIT = 1 << 24 };

static instance *current;
static size_t inputs;

void fuzz_fail(const char *what, const char *detail) {
  (void)fprintf(stderr, "finding: %s: %s\n", what, detail);
  abort();
}

static void run_target(instance *rt, void *input) { fuzz_one(rt, *(struct input *)input); }

static void collect_if_due(instance *rt, void *unused) {
  (void)unused;
  instance_attend(rt);
}

/* A report quotes the source, so it has to cope with the same bytes. */
static void report_condition(instance *rt) {
  char *text = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&text, &length);
  if (!stream) fuzz_fail("no memory", "for a report");
  report_failure(rt, stream);
  if (fclose(stream) || !strstr(text, "error")) fuzz_fail("a condition has no report", text);
  free(text);
}

static void destroy_current(void) {
  if (current) instance_destroy(current);
  current = NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  if (!inputs++ && atexit(destroy_current)) fuzz_fail("no memory", "for an exit handler");
  if (!current) {
    struct options options = default_options();
    options.engine = ENGINE_PORTABLE;
    options.heap_limit = fuzz_prepare ? LIBRARY_HEAP_LIMIT : HEAP_LIMIT;
    current = session_create(&options);
    if (!current) fuzz_fail("no memory", "for an instance");
    if (fuzz_prepare) fuzz_prepare(current);
  }
  if (!catch_conditions(current, run_target, &(struct input){(const char *)bytes, length}))
    report_condition(current);
  if (!catch_conditions(current, collect_if_due, NULL) || inputs % INPUTS_PER_INSTANCE == 0)
    destroy_current();
  return 0;
}
