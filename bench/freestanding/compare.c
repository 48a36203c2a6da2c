/* Runs each example and its plain version in turn on the same data, fails if their results differ,
 * and prints the least CPU time of each.
 *
 * Usage: compare ROUNDS */
#include "examples.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BYTE_COUNT = 1 << 21, ITEM_COUNT = 1 << 16, ROOT_COUNT = 1 << 14, PAYLOAD_LIMIT = 64 };

static uint8_t traffic[BYTE_COUNT];
static int64_t numbers[ITEM_COUNT], sorted[ITEM_COUNT];
static uint64_t random_state = 1, received;

void ringtail_trap(int kind, int line) {
  (void)fprintf(stderr, "trap %d at line %d\n", kind, line);
  exit(1);
}

void frame_received(const uint8_t *payload, size_t payload_length, int64_t size) {
  (void)payload_length;
  received = received * 31 + (size ? payload[size - 1] : 0);
}

static uint32_t next_random(void) {
  random_state = random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return random_state >> 32;
}

static size_t put_escaped(size_t at, uint8_t byte) {
  bool is_special = byte == 0x7E || byte == 0x7D;
  if (is_special) traffic[at++] = 0x7D;
  traffic[at] = is_special ? byte ^ 0x20 : byte;
  return at + 1;
}

/* Frames of every size up to a little past the limit, with one byte in a thousand then spoilt. */
static void make_data(void) {
  for (size_t at = 0; at + 4 * PAYLOAD_LIMIT < BYTE_COUNT;) {
    uint8_t size = next_random() % (PAYLOAD_LIMIT + 4), sum = 0;
    traffic[at++] = 0x7E;
    traffic[at++] = size;
    for (int i = 0; i < size; i++) {
      uint8_t byte = next_random();
      sum += byte;
      at = put_escaped(at, byte);
    }
    at = put_escaped(at, -sum);
  }
  for (int i = 0; i < BYTE_COUNT / 1000; i++) {
    size_t at = next_random() % BYTE_COUNT;
    traffic[at] = next_random();
  }
  for (int i = 0; i < ITEM_COUNT; i++) numbers[i] = (int32_t)next_random();
}

static uint64_t run_frames(bool plain) {
  uint8_t payload[PAYLOAD_LIMIT];
  received = 0;
  int64_t count =
      (plain ? plain_parse_frames : parse_frames)(traffic, BYTE_COUNT, payload, PAYLOAD_LIMIT);
  return received + count;
}

static uint64_t run_crc32(bool plain) { return (plain ? plain_crc32 : crc32)(traffic, BYTE_COUNT); }

static uint64_t run_bisection(bool plain) {
  double sum = 0;
  for (int i = 0; i < ROOT_COUNT; i++) {
    sum += (plain ? plain_cube_root : cube_root)((double)numbers[i], 1e-9);
    sum += (plain ? plain_temperature : temperature)(100 + (double)(numbers[i] & 0xFFFF) / 256);
  }
  uint64_t bits;
  memcpy(&bits, &sum, sizeof bits);
  return bits;
}

static uint64_t run_quicksort(bool plain) {
  memcpy(sorted, numbers, sizeof sorted);
  (plain ? plain_quicksort : quicksort)(sorted, ITEM_COUNT);
  uint64_t hash = 0;
  for (int i = 0; i < ITEM_COUNT; i++) hash = hash * 31 + sorted[i];
  return hash;
}

static bool compare(const char *name, uint64_t run(bool plain), long rounds) {
  double least[2] = {0};
  uint64_t results[2] = {0};
  for (long round = 0; round < rounds; round++)
    for (int plain = 0; plain < 2; plain++) {
      clock_t start = clock();
      results[plain] = run(plain);
      double time = 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC;
      if (round == 0 || time < least[plain]) least[plain] = time;
    }
  printf("%-10s %8.2f %8.2f %6.2f\n", name, least[0], least[1], least[0] / least[1]);
  if (results[0] != results[1]) (void)fprintf(stderr, "%s: the results differ\n", name);
  return results[0] == results[1];
}

int main(int count, char **arguments) {
  long rounds = count == 2 ? strtol(arguments[1], NULL, 10) : 0;
  if (rounds < 1) return 2;
  plain_crc32_prepare();
  make_data();
  printf("%-10s %8s %8s %6s\n", "ms", "emitted", "plain", "ratio");
  bool agree = compare("frames", run_frames, rounds) && compare("crc32", run_crc32, rounds) &&
               compare("bisection", run_bisection, rounds) &&
               compare("quicksort", run_quicksort, rounds);
  return agree ? 0 : 1;
}
