/* Fuzzes a parser that is written in Scheme: the library (fuzz FUZZ_LIBRARY) in lib/.
 *
 * Its procedure `try` takes the input as a string, and gives a string that tells what became of it.
 * Whatever it raises is a finding. libFuzzer sees only the interpreter's coverage, so it is also
 * shown which of those strings came. */
#include "fuzz.h"

#include "api/session.h"
#include "report/diagnostic.h"
#include "runtime/object.h"
#include "runtime/unit.h"

enum { COUNTER_COUNT = 1 << 12 };

static uint8_t counters[COUNTER_COUNT] __attribute__((used, section("__libfuzzer_extra_counters")));

static uint32_t procedure_slot;

static void expect_return(instance *rt, enum outcome outcome) {
  if (outcome == OUTCOME_RETURNED) return;
  report_failure(rt, stderr);
  fuzz_fail("the library " FUZZ_LIBRARY, "has raised that");
}

void fuzz_prepare(instance *rt) {
  static const char text[] = "(import (fuzz " FUZZ_LIBRARY ")) try";
  static const char *const path[] = {FUZZ_FOLDER};
  rt->options.library_path = path;
  rt->options.library_path_count = 1;
  value procedure;
  expect_return(rt, run_each_form(rt, source_create(rt, "fuzz", text, strlen(text)), &procedure));
  procedure_slot = unit_add_slot(unit_create(rt, true), procedure);
}

void fuzz_one(instance *rt, struct input input) {
  value told;
  rt->arguments[0] = string_from_utf8(rt, input.text, input.length);
  expect_return(rt, run_procedure(rt, rt->slots[procedure_slot], 1, &told));
  size_t length, hash = 0;
  const char *text = string_to_utf8(rt, told, 0, string_length(told), &length);
  for (size_t i = 0; i < length; i++)
    if (text[i] < '0' || text[i] > '9') hash = hash * 31 + (uint8_t)text[i];
  counters[hash % COUNTER_COUNT]++;
}
