/* Address space from the operating system. Pages cost nothing until they are touched. */
#ifndef RINGTAIL_RUNTIME_MEMORY_H
#define RINGTAIL_RUNTIME_MEMORY_H

#include "runtime/arena.h"

enum { HUGE_PAGE_SIZE = 1 << 21 };

static inline size_t round_to_huge_pages(size_t size) {
  return (size + HUGE_PAGE_SIZE - 1) & ~(size_t)(HUGE_PAGE_SIZE - 1);
}

/* Zeroed memory, aligned to a huge page if it is as big as one, or NULL. */
void *memory_reserve(size_t size);
void memory_release(void *memory, size_t size);
/* Gives the pages back and keeps the addresses. */
void memory_discard(void *memory, size_t size);
void memory_prefer_huge_pages(void *memory, size_t size);

/* The address space that the process may use, and the machine's memory. */
size_t memory_address_limit(void);
size_t memory_physical(void);

/* "64 MiB" */
const char *memory_size_text(struct arena *arena, size_t size);

#endif
