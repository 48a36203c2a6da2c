/* An unknown curried call: each step is found in a table, and takes its arguments one at a time.
 * The closure in between is a struct passed by value. */
#include "input.h"

struct step;

struct partial {
  long (*code)(const struct step *step, long n, long total);
  const struct step *step;
  long n;
};

struct step {
  struct partial (*code)(const struct step *step, long n);
  long weight;
  const struct step *next;
};

static long call(const struct step *step, long n, long total) {
  struct partial partial = step->code(step, n);
  return partial.code(partial.step, partial.n, total);
}

static long take_total(const struct step *step, long n, long total) {
  return n == 0 ? total : call(step->next, n - 1, total + step->weight);
}

static struct partial take_count(const struct step *step, long n) {
  return (struct partial){take_total, step, n};
}

int main(void) {
  struct step steps[2] = {{take_count, 1, &steps[1]}, {take_count, 2, &steps[0]}};
  printf("%ld\n", call(&steps[0], read_size(), 0));
}
