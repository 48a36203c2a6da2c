/* Even and odd: mutual tail calls. */
#include "input.h"

#include <stdbool.h>

static bool is_odd(long n);
static bool is_even(long n) { return n == 0 ? true : is_odd(n - 1); }
static bool is_odd(long n) { return n == 0 ? false : is_even(n - 1); }

int main(void) { puts(is_even(read_size()) ? "even" : "odd"); }
