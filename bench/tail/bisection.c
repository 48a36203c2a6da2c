/* Square roots by bisection: tail calls that pass doubles. */
#include "input.h"

static double bisect(double target, double low, double high) {
  double middle = 0.5 * (low + high);
  if (high - low < 1e-9) return middle;
  if (middle * middle < target) return bisect(target, middle, high);
  return bisect(target, low, middle);
}

static double sum_roots(long n, double total) {
  return n == 0 ? total : sum_roots(n - 1, total + bisect((double)n, 0.0, (double)n));
}

int main(void) { printf("%ld\n", (long)sum_roots(read_size(), 0.0)); }
