/* A 64-bit hash in the manner of FNV-1a. It shows damage and difference, not tampering. */
#ifndef RINGTAIL_RUNTIME_HASH_H
#define RINGTAIL_RUNTIME_HASH_H

#include <stddef.h>
#include <stdint.h>

#define HASH_START UINT64_C(14695981039346656037)

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(1099511628211);
  return hash ^ hash >> 32;
}

static inline uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t length) {
  for (size_t i = 0; i < length; i++) hash = hash_word(hash, (uint8_t)bytes[i]);
  return hash;
}

#endif
