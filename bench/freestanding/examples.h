/* The functions of examples/freestanding, and the same algorithms in plain C. */
#ifndef RINGTAIL_BENCH_FREESTANDING_EXAMPLES_H
#define RINGTAIL_BENCH_FREESTANDING_EXAMPLES_H

#include <stddef.h>
#include <stdint.h>

int64_t crc32(const uint8_t *data, size_t data_length);
double cube_root(double x, double tolerance);
double temperature(double ohms);
void quicksort(int64_t *items, size_t items_length);
int64_t parse_frames(const uint8_t *input, size_t input_length, uint8_t *payload,
                     size_t payload_length);

void plain_crc32_prepare(void);
int64_t plain_crc32(const uint8_t *data, size_t data_length);
double plain_cube_root(double x, double tolerance);
double plain_temperature(double ohms);
void plain_quicksort(int64_t *items, size_t items_length);
int64_t plain_parse_frames(const uint8_t *input, size_t input_length, uint8_t *payload,
                           size_t payload_length);

/* What both kinds call. */
void ringtail_trap(int kind, int line);
void frame_received(const uint8_t *payload, size_t payload_length, int64_t size);

#endif
