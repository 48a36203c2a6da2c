/* Gives Scheme a function of C, calls a procedure of Scheme, and shows an error. */
#include <ringtail.h>
#include <stdio.h>

static ringtail_value half(ringtail *scheme, size_t count, const ringtail_value *arguments,
                           void *data) {
  (void)count, (void)data;
  int64_t n;
  if (ringtail_to_integer(scheme, arguments[0], &n)) return NULL;
  if (n % 2) return ringtail_fail(scheme, "%lld is odd", (long long)n);
  return ringtail_integer(scheme, n / 2);
}

static const char script[] = "(define (steps n)\n"
                             "  (cond ((= n 1) 0)\n"
                             "        ((even? n) (+ 1 (steps (half n))))\n"
                             "        (else (+ 1 (steps (+ (* 3 n) 1))))))\n"
                             "steps";

int main(void) {
  ringtail *scheme = ringtail_create(NULL);
  if (!scheme) return 1;
  ringtail_value steps, result, start = ringtail_integer(scheme, 27);
  int64_t count;
  bool failed =
      ringtail_define(scheme, "half", ringtail_function(scheme, "half", half, 1, 1, NULL)) ||
      ringtail_eval(scheme, script, &steps) || ringtail_call(scheme, steps, 1, &start, &result) ||
      ringtail_to_integer(scheme, result, &count);
  if (failed)
    printf("%s", ringtail_last_error(scheme)->report);
  else
    printf("27 reaches 1 in %lld steps\n", (long long)count);

  if (ringtail_eval(scheme, "(half 7)", NULL)) puts(ringtail_last_error(scheme)->message);
  ringtail_destroy(scheme);
  return failed;
}
