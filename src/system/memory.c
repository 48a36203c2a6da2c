/* Address space, through mmap. */
#include "system/system.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static size_t page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static void *map_aligned(size_t size, int protection) {
  size = (size + page_size() - 1) & ~(page_size() - 1);
  size_t padding = size >= HUGE_PAGE_SIZE ? HUGE_PAGE_SIZE : 0;
  char *start =
      mmap(NULL, size + padding, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return NULL;
  if (!padding) return start;
  size_t before = round_to_huge_pages((uintptr_t)start) - (uintptr_t)start;
  if (before) munmap(start, before);
  munmap(start + before + size, padding - before);
  return start + before;
}

void *memory_reserve(size_t size) { return map_aligned(size, PROT_READ | PROT_WRITE); }

void *memory_reserve_addresses(size_t size) { return map_aligned(size, PROT_NONE); }

bool memory_commit(void *memory, size_t size) {
  return !mprotect(memory, size, PROT_READ | PROT_WRITE);
}

void memory_release(void *memory, size_t size) { munmap(memory, size); }

void memory_discard(void *memory, size_t size) { madvise(memory, size, MADV_DONTNEED); }

void memory_prefer_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
  madvise(memory, size, MADV_HUGEPAGE);
#else
  (void)memory, (void)size;
#endif
}

static size_t resource_limit(int resource) {
  struct rlimit limit;
  return getrlimit(resource, &limit) || limit.rlim_cur == RLIM_INFINITY ? SIZE_MAX : limit.rlim_cur;
}

size_t memory_address_limit(void) {
  size_t addresses = resource_limit(RLIMIT_AS), data = resource_limit(RLIMIT_DATA);
  return addresses < data ? addresses : data;
}

size_t memory_physical(void) { return (size_t)sysconf(_SC_PHYS_PAGES) * page_size(); }
