/* Calls each case of a program from generate.scm with several inputs, and writes a transcript for
 * compare.sld: ((argument ...) (reported ...) arrays-afterwards-or-kind-of-trap), a call a line.
 *
 * Usage: harness SEED */
#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

int64_t case_count(void);
void run_case(int64_t which, int64_t a, int64_t b, double x, double y, bool p, uint8_t *bs,
              size_t bs_length, int64_t *is, size_t is_length, double *ds, size_t ds_length,
              double *other_ds, size_t other_ds_length);

enum { CALLS_PER_CASE = 100, LENGTH = 4 };

static jmp_buf after_trap;

void ringtail_trap(int kind, int line) {
  (void)line;
  printf(") %d)\n", kind);
  longjmp(after_trap, 1);
}

void report_int(int64_t n) { printf(" %" PRId64, n); }

void report_double(double x) {
  if (isfinite(x))
    printf(" %.17e", x);
  else
    printf(" %s", isnan(x) ? "+nan.0" : x < 0 ? "-inf.0" : "+inf.0");
}

static uint64_t below(uint64_t *state, uint64_t limit) {
  *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (*state >> 33) % limit;
}

/* A small number, or one beside a power of two at which something changes. */
static int64_t random_int(uint64_t *state, bool is_small) {
  static const int powers[] = {0, 0, 6, 8, 16, 31, 32, 53, 60, 62, 63, 63};
  if (is_small) return (int64_t)below(state, 12) - 4;
  uint64_t n =
      (UINT64_C(1) << powers[below(state, sizeof powers / sizeof *powers)]) + below(state, 3) - 1;
  return (int64_t)(below(state, 2) ? n : 0 - n);
}

static double random_double(uint64_t *state, bool is_small) {
  static const double edges[] = {-0.0,   0.49999999999999994, -0.3,     0x1p52 - 0.5, 0x1p63, 1e308,
                                 5e-324, -INFINITY,           INFINITY, NAN};
  if (is_small) return (double)random_int(state, true) / 2;
  if (below(state, 2)) return (double)random_int(state, false);
  return edges[below(state, sizeof edges / sizeof *edges)];
}

static void call(int64_t which, uint64_t *state) {
  bool is_tame = below(state, 3) == 0;
  int64_t a = random_int(state, is_tame), b = random_int(state, is_tame || !below(state, 3));
  double x = below(state, 4) ? random_double(state, is_tame) : (double)a;
  double y = random_double(state, is_tame);
  bool p = below(state, 2);
  uint8_t bs[LENGTH] = {0, 1, 128, 255};
  int64_t is[LENGTH] = {3, -1, 0, 2};
  double ds[2][LENGTH] = {{0.5, -2, 0, 7}, {1, 1, 1, 1}};

  printf("((%" PRId64 " %" PRId64 " %" PRId64, which, a, b);
  report_double(x);
  report_double(y);
  printf(" %s) (", p ? "#t" : "#f");
  run_case(which, a, b, x, y, p, bs, LENGTH, is, LENGTH, ds[0], LENGTH, ds[1], LENGTH);
  printf(") (#u8(");
  for (int i = 0; i < LENGTH; i++) report_int(bs[i]);
  printf(") #(");
  for (int i = 0; i < LENGTH; i++) report_int(is[i]);
  for (int i = 0; i < 2 * LENGTH; i++) {
    if (i % LENGTH == 0) printf(") #(");
    report_double(ds[i / LENGTH][i % LENGTH]);
  }
  printf(")))\n");
}

static void call_until_trap(int64_t which, uint64_t *state) {
  if (!setjmp(after_trap)) call(which, state);
}

int main(int count, char **arguments) {
  if (count != 2) return 2;
  uint64_t state = strtoull(arguments[1], NULL, 10);
  for (int64_t which = 0; which < case_count(); which++)
    for (int i = 0; i < CALLS_PER_CASE; i++) call_until_trap(which, &state);
  return 0;
}
