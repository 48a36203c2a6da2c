/* What the fuzz targets share. A target takes any bytes, and aborts if Ringtail does something
 * other than give a right answer or raise a condition. libFuzzer drives it, or else mutate.c. */
#ifndef RINGTAIL_TESTS_FUZZ_H
#define RINGTAIL_TESTS_FUZZ_H

#include "runtime/instance.h"

#include <stdnoreturn.h>

struct input {
  const char *text;
  size_t length;
};

/* Each target defines this. It may raise. */
void fuzz_one(instance *rt, struct input input);

/* A target may define this, which is called once for each instance. */
void fuzz_prepare(instance *rt) __attribute__((weak));

noreturn void fuzz_fail(const char *what, const char *detail);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

#endif
