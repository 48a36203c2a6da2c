/* number->string and string->number. */
#include "builtins/number/tower.h"
#include "builtins/number_text.h"

static int expect_radix(instance *rt, value radix) {
  if (is_absent(radix)) return 10;
  if (fixnum_value(radix) < 2 || fixnum_value(radix) > RADIX_LIMIT)
    raise_expected(rt, "a radix from 2 to 36", radix);
  return (int)fixnum_value(radix);
}

static value number_to_string(instance *rt, value number, value radix) {
  expect_number(rt, number);
  struct arena_mark mark = arena_mark(&rt->scratch);
  size_t length;
  const char *text = number_format(rt, number, expect_radix(rt, radix), &length);
  value string = make_string(rt, length, false);
  memcpy(string_narrow(string), text, length);
  arena_release(&rt->scratch, mark);
  return string;
}

struct parse_job {
  value string, result;
  int radix;
};

static void parse_string(instance *rt, void *context) {
  struct parse_job *job = context;
  size_t length = string_length(job->string);
  const char *text = string_is_wide(job->string)
                         ? string_to_utf8(rt, job->string, 0, length, &length)
                         : (const char *)string_narrow(job->string);
  job->result = number_parse(rt, text, length, job->radix);
}

/* The report forbids an error on account of the text, so a number that is too large gives #f. */
static value string_to_number(instance *rt, value string, value radix) {
  struct parse_job job = {string, FALSE_VALUE, expect_radix(rt, radix)};
  struct arena_mark mark = arena_mark(&rt->scratch);
  if (!catch_conditions(rt, parse_string, &job)) {
    value condition = rt->roots[ROOT_CONDITION];
    if (!same(as_condition(condition)->kind, make_fixnum(CONDITION_LIMIT)))
      raise_condition(rt, condition);
  }
  arena_release(&rt->scratch, mark);
  return job.result;
}

const struct primitive number_text_primitives[] = {
    {"number->string", LEAF(number_to_string), {T_ANY, T_FIXNUM | OPTIONAL}, T_STRING, 0},
    {"string->number",
     LEAF(string_to_number),
     {T_STRING, T_FIXNUM | OPTIONAL},
     T_NUMBER | T_FALSE,
     0},
    {0},
};
