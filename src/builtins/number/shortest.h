/* The shortest decimal that reads back as a given double. */
#ifndef RINGTAIL_BUILTINS_NUMBER_SHORTEST_H
#define RINGTAIL_BUILTINS_NUMBER_SHORTEST_H

#include <stdint.h>

/* digits * 10^exponent. The last digit is not zero. */
struct decimal {
  uint64_t digits;
  int exponent;
};

/* `x` is positive and finite. Of several shortest decimals, gives the nearest. */
struct decimal shortest_decimal(double x);

#endif
