/* A workload reads its size from standard input, so that no compiler can know it. */
#ifndef RINGTAIL_BENCH_INPUT_H
#define RINGTAIL_BENCH_INPUT_H

#include <stdio.h>
#include <stdlib.h>

static inline long read_size(void) {
  long size;
  if (scanf("%ld", &size) != 1) {
    fputs("expected a size on standard input\n", stderr);
    exit(2);
  }
  return size;
}

#endif
