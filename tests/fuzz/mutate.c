/* Drives a fuzz target without libFuzzer: each seed, then seeded mutations of them, with no regard
 * for coverage. It takes the same arguments, and heeds these:  TARGET -seed=N -runs=N ... FOLDER */
#include "fuzz.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_INPUT = 1 << 11, LONGEST_SPLICE = 24 };

struct text {
  size_t length;
  uint8_t bytes[LONGEST_INPUT];
};

static struct text input;

static void show_input(int signal_number) {
  static const char title[] = "the input was:\n";
  if (write(STDERR_FILENO, title, sizeof title - 1) > 0)
    (void)!write(STDERR_FILENO, input.bytes, input.length);
  _exit(128 + signal_number);
}

static size_t below(size_t limit) { return limit ? (size_t)random() % limit : 0; }

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* Replaces a few bytes of the input, perhaps none, by a few of `donor` or by one at random. */
static void mutate(const struct text *donor) {
  size_t at = below(input.length + 1), from = below(donor->length);
  size_t cut = below(smaller(input.length - at, below(LONGEST_SPLICE)) + 1);
  size_t added = below(smaller(donor->length - from, below(LONGEST_SPLICE)) + 1);
  added = smaller(added, LONGEST_INPUT - input.length);
  memmove(input.bytes + at + added, input.bytes + at + cut, input.length - at - cut);
  memcpy(input.bytes + at, donor->bytes + from, added);
  if (added == 1) input.bytes[at] = (uint8_t)random();
  input.length += added - cut;
}

/* The copy has no room to spare, so that a sanitizer sees a read past its end. */
static void try_input(void) {
  uint8_t *copy = malloc(input.length ? input.length : 1);
  if (!copy) fuzz_fail("no memory", "for an input");
  LLVMFuzzerTestOneInput(memcpy(copy, input.bytes, input.length), input.length);
  free(copy);
}

static void read_seed(const char *path, struct text *seed) {
  FILE *file = fopen(path, "rb");
  if (!file) fuzz_fail("cannot read", path);
  seed->length = fread(seed->bytes, 1, sizeof seed->bytes, file);
  (void)fclose(file);
}

int main(int count, char **arguments) {
  glob_t paths;
  if (count < 4 || strncmp(arguments[1], "-seed=", 6) != 0 ||
      strncmp(arguments[2], "-runs=", 6) != 0 || chdir(arguments[count - 1]) ||
      glob("*", 0, NULL, &paths)) {
    (void)fprintf(stderr, "usage: %s -seed=N -runs=N FOLDER-OF-SEEDS\n", arguments[0]);
    return 2;
  }
  srandom((unsigned)strtoul(arguments[1] + 6, NULL, 10));
  size_t runs = strtoul(arguments[2] + 6, NULL, 10), seed_count = paths.gl_pathc;
  (void)signal(SIGABRT, show_input);

  struct text *seeds = calloc(seed_count, sizeof *seeds);
  if (!seeds) fuzz_fail("no memory", "for the seeds");
  for (size_t i = 0; i < seed_count; i++) read_seed(paths.gl_pathv[i], &seeds[i]);
  for (size_t i = 0; i < runs; i++) {
    input = seeds[i < seed_count ? i : below(seed_count)];
    for (size_t n = i < seed_count ? 0 : 1 + below(3); n; n--) mutate(&seeds[below(seed_count)]);
    try_input();
  }
  printf("%zu inputs from %zu seeds\n", runs, seed_count);
  free(seeds);
  globfree(&paths);
  return 0;
}
