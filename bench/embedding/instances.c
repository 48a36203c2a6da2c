/* What embedding costs: the time and the resident memory of a new instance that evaluates its first
 * expression, and the time of a call in each direction. Times are the process's CPU time. */
#include <ringtail.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { INSTANCES = 200, CALLS = 2000000 };

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* A field of the kernel's account of this process's memory, in KiB. */
static double kilobytes(const char *field) {
  FILE *file = fopen("/proc/self/smaps_rollup", "r");
  if (!file) exit(EXIT_FAILURE);
  double size = 0;
  for (char line[256]; fgets(line, sizeof line, file);)
    if (!strncmp(line, field, strlen(field))) size = strtod(line + strlen(field), NULL);
  (void)fclose(file);
  return size;
}

static ringtail_value evaluate(ringtail *scheme, const char *text) {
  ringtail_value result;
  if (ringtail_eval(scheme, text, &result) == RINGTAIL_OK) return result;
  (void)fputs(ringtail_last_error(scheme)->report, stderr);
  exit(EXIT_FAILURE);
}

static ringtail *start(void) {
  ringtail *scheme = ringtail_create(NULL);
  if (!scheme) exit(EXIT_FAILURE);
  evaluate(scheme, "(let loop ((n 10) (sum 0)) (if (= n 0) sum (loop (- n 1) (+ sum n))))");
  return scheme;
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* All the instances are alive at once, so none can reuse another's memory. */
static void measure_instances(void) {
  ringtail *instances[INSTANCES];
  double times[INSTANCES], resident[] = {kilobytes("Rss:"), 0}, own = kilobytes("Anonymous:");
  for (int i = 0; i < INSTANCES; i++) {
    double before = nanoseconds();
    instances[i] = start();
    times[i] = nanoseconds() - before;
    if (i > 0) continue;
    resident[1] = kilobytes("Rss:");
    printf("first instance of the process  %6.2f ms %6.0f KiB, of which %.0f KiB is not shared\n",
           times[0] / 1e6, resident[1] - resident[0], kilobytes("Anonymous:") - own);
  }
  qsort(times, INSTANCES, sizeof *times, compare);
  printf("each further instance          %6.2f ms %6.0f KiB\n", times[INSTANCES / 2] / 1e6,
         (kilobytes("Rss:") - resident[1]) / (INSTANCES - 1));
  double before = nanoseconds();
  for (int i = 0; i < INSTANCES; i++) ringtail_destroy(instances[i]);
  printf("the quickest of those          %6.2f ms\n", times[0] / 1e6);
  printf("destroying one                 %6.2f ms\n", (nanoseconds() - before) / INSTANCES / 1e6);
}

static ringtail_value next(ringtail *scheme, size_t count, const ringtail_value *arguments,
                           void *data) {
  (void)count, (void)data;
  int64_t n;
  return ringtail_to_integer(scheme, arguments[0], &n) ? NULL : ringtail_integer(scheme, n + 1);
}

static void measure_calls(void) {
  ringtail *scheme = start();
  ringtail_define(scheme, "next", ringtail_function(scheme, "next", next, 1, 1, NULL));
  ringtail_define(scheme, "calls", ringtail_integer(scheme, CALLS));
  double before = nanoseconds();
  evaluate(scheme, "(do ((n 0 (next n))) ((= n calls)))");
  printf("a call from Scheme to C        %6.0f ns\n", (nanoseconds() - before) / CALLS);

  ringtail_value procedure = evaluate(scheme, "(lambda (n) (+ n 1))");
  before = nanoseconds();
  for (int64_t n = 0; n < CALLS;) {
    ringtail_scope scope = ringtail_open_scope(scheme);
    ringtail_value v = ringtail_integer(scheme, n);
    if (ringtail_call(scheme, procedure, 1, &v, &v) || ringtail_to_integer(scheme, v, &n))
      exit(EXIT_FAILURE);
    ringtail_close_scope(scheme, scope, NULL);
  }
  printf("a call from C to Scheme        %6.0f ns\n", (nanoseconds() - before) / CALLS);
  ringtail_destroy(scheme);
}

int main(void) {
  measure_instances();
  measure_calls();
  return EXIT_SUCCESS;
}
