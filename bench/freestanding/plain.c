/* The examples as one would write them in C: natural types, no checks, and recursion if it suits.
 */
#include "examples.h"

static uint32_t remainders[256];

void plain_crc32_prepare(void) {
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t rest = byte;
    for (int bit = 0; bit < 8; bit++) rest = rest >> 1 ^ (rest & 1 ? 0xEDB88320 : 0);
    remainders[byte] = rest;
  }
}

int64_t plain_crc32(const uint8_t *data, size_t data_length) {
  uint32_t crc = 0xFFFFFFFF;
  for (size_t i = 0; i < data_length; i++) crc = remainders[(crc ^ data[i]) & 0xFF] ^ crc >> 8;
  return ~crc;
}

static inline double bisect(double f(double), double target, double low, double high,
                            double tolerance) {
  for (;;) {
    double middle = 0.5 * (low + high);
    if (high - low <= tolerance || !(low < middle && middle < high)) return middle;
    if (f(middle) < target)
      low = middle;
    else
      high = middle;
  }
}

static double cube(double x) { return x * x * x; }
static double resistance(double t) { return 100 * (1 + 3.9083e-3 * t + -5.775e-7 * t * t); }

double plain_cube_root(double x, double tolerance) {
  double bound = 1 + __builtin_fabs(x);
  return bisect(cube, x, -bound, bound, tolerance);
}

double plain_temperature(double ohms) { return bisect(resistance, ohms, 0, 850, 1e-6); }

static ptrdiff_t partition(int64_t *items, ptrdiff_t low, ptrdiff_t high) {
  int64_t pivot = items[low + (high - low) / 2];
  for (ptrdiff_t i = low, j = high;; i++, j--) {
    while (items[i] < pivot) i++;
    while (items[j] > pivot) j--;
    if (i >= j) return j;
    int64_t item = items[i];
    items[i] = items[j];
    items[j] = item;
  }
}

static void sort_range(int64_t *items, ptrdiff_t low, ptrdiff_t high) {
  while (low < high) {
    ptrdiff_t split = partition(items, low, high);
    if (split - low < high - split) {
      sort_range(items, low, split);
      low = split + 1;
    } else {
      sort_range(items, split + 1, high);
      high = split;
    }
  }
}

void plain_quicksort(int64_t *items, size_t items_length) {
  sort_range(items, 0, (ptrdiff_t)items_length - 1);
}

enum { FLAG = 0x7E, ESCAPE = 0x7D };

int64_t plain_parse_frames(const uint8_t *input, size_t input_length, uint8_t *payload,
                           size_t payload_length) {
  const uint8_t *end = input + input_length;
  int64_t frames = 0;
  while (input < end) {
    if (*input++ != FLAG || input == end || *input == FLAG) continue;
    size_t size = *input++;
    if (size > payload_length) continue;
    uint8_t sum = 0;
    for (size_t count = 0; input < end && *input != FLAG; count++) {
      uint8_t byte = *input++;
      if (byte == ESCAPE) {
        if (input == end) break;
        byte = *input++ ^ 0x20;
      }
      sum += byte;
      if (count == size) {
        if (sum == 0) frame_received(payload, payload_length, (int64_t)size);
        frames += sum == 0;
        break;
      }
      payload[count] = byte;
    }
  }
  return frames;
}
