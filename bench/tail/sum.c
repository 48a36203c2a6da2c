/* An accumulating sum: a self tail call. */
#include "input.h"

static long sum(long n, long total) { return n == 0 ? total : sum(n - 1, total + n); }

int main(void) { printf("%ld\n", sum(read_size(), 0)); }
