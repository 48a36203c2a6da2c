/* All that Ringtail asks of the operating system and that POSIX does not settle.
 *
 * memory.c suits any Unix. The rest is in a folder for each system. */
#ifndef RINGTAIL_SYSTEM_SYSTEM_H
#define RINGTAIL_SYSTEM_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Address space. Pages cost nothing until they are touched. */

enum { HUGE_PAGE_SIZE = 1 << 21, LARGEST_PAGE_SIZE = 1 << 16 };

static inline size_t round_to_huge_pages(size_t size) {
  return (size + HUGE_PAGE_SIZE - 1) & ~(size_t)(HUGE_PAGE_SIZE - 1);
}

/* Zeroed memory, aligned to a huge page if it is as big as one, or NULL. */
void *memory_reserve(size_t size);
/* The same, but unusable until it is committed. Only then does it count toward `ulimit -d` and the
 * system's limit on overcommitment. */
void *memory_reserve_addresses(size_t size);
bool memory_commit(void *memory, size_t size);
void memory_release(void *memory, size_t size);
/* Gives the pages back and keeps the addresses. */
void memory_discard(void *memory, size_t size);
void memory_prefer_huge_pages(void *memory, size_t size);
/* A child of this process will find zeros there. */
void memory_clear_on_fork(void *memory, size_t size);

/* Limits on memory, each SIZE_MAX if there is none. */

size_t memory_physical(void);
/* What the process may map, under `ulimit -v` and `ulimit -d`. */
size_t memory_address_limit(void);
/* What its container lets it touch. Past that, the kernel kills it. This reads several files. */
size_t memory_container_limit(void);
/* What the system would still grant, if it is set never to overcommit. */
size_t memory_commit_limit(void);

/* Machine code. */

/* Lays one new piece of memory over two reserved ranges, or gives false with errno set. */
bool code_memory_map(void *writable, void *executable, size_t size, bool is_for_perf);
/* Makes this thread run what has been written there through the other range. */
void code_memory_flush(const void *executable, size_t size);

enum { MACHINE_REGISTER_LIMIT = 32 };

/* By the numbers that instructions have for them. */
struct machine_registers {
  uintptr_t next_instruction;
  uint64_t general[MACHINE_REGISTER_LIMIT], floats[MACHINE_REGISTER_LIMIT];
  uint64_t link; /* if the machine has such a register */
};

/* `context` is the third argument of a signal's handler. Only where there is a native engine. */
void read_signal_context(const void *context, struct machine_registers *registers);

/* The process. */

/* The path by which it was started, or NULL. */
const char *process_executable_path(void);
/* NULL, with errno set, if that cannot be read. */
FILE *process_open_executable(void);
void process_end_with_parent(void);

/* Sends the thread that made it a signal, whose `si_value` is `data`. */
struct thread_timer {
  void *id;
};

/* It goes by that thread's processor time, or else by the wall. Gives false with errno set. */
bool thread_timer_create(struct thread_timer *timer, bool by_processor, int signal, void *data);
void thread_timer_start(struct thread_timer timer, uint64_t nanoseconds);
void thread_timer_delete(struct thread_timer timer);

#endif
