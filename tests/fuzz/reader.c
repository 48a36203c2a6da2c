/* Fuzzes the reader. It must get past every mistake, keep its spans inside the text, and read back
 * what the printer makes of each datum. */
#include "fuzz.h"

#include "builtins/equivalence.h"
#include "builtins/printer.h"
#include "runtime/condition.h"
#include "syntax/reader.h"

enum { LONGEST_ROUND_TRIP = 1 << 14 };

struct reading {
  struct source_reader reader;
  value datum;
  struct span span;
  bool found;
};

static void read_next(instance *rt, void *context) {
  struct reading *reading = context;
  reading->found = read_source(rt, &reading->reader, &reading->datum, &reading->span);
}

static struct reading start_reading(instance *rt, const char *text, size_t length) {
  return (struct reading){.reader = {.source = source_create(rt, "input", text, length),
                                     .spans = {.arena = &rt->scratch}}};
}

static void check_span(struct span span) {
  if (!span.source) return;
  if (span.start > span.end || span.end > span.source->length)
    fuzz_fail("a span is outside its source", span.source->text);
  struct position position = source_position(span.source, span.start);
  if (position.line_start > span.start || position.line_end > span.source->length)
    fuzz_fail("a place is outside its line", span.source->text);
}

static void check_round_trip(instance *rt, value datum) {
  const char *text = print_abbreviated(rt, datum, PRINT_SHARED, LONGEST_ROUND_TRIP);
  if (strlen(text) > LONGEST_ROUND_TRIP / 2 || strstr(text, "#<number of")) return; /* cut short */
  struct reading again = start_reading(rt, text, strlen(text));
  if (!catch_conditions(rt, read_next, &again) || !again.found)
    fuzz_fail("a written datum cannot be read", text);
  if (!is_equal(rt, datum, again.datum) && !strstr(text, "nan"))
    fuzz_fail("a written datum is read as another", text);
}

void fuzz_one(instance *rt, struct input input) {
  struct reading reading = start_reading(rt, input.text, input.length);
  value mistake = FALSE_VALUE;
  while (reading.reader.offset < reading.reader.source->length) {
    size_t before = reading.reader.offset;
    if (!catch_conditions(rt, read_next, &reading)) {
      mistake = rt->roots[ROOT_CONDITION];
      check_span(condition_span(mistake));
      if (!same(as_condition(mistake)->kind, make_fixnum(CONDITION_READ))) break;
    } else if (reading.found) {
      check_span(reading.span);
      check_round_trip(rt, reading.datum);
    }
    if (reading.reader.offset <= before) fuzz_fail("the reader is stuck", "at a mistake");
  }
  if (is_true(mistake)) raise_condition(rt, mistake);
}
