/* Memory for machine code, and the registers of code that a signal has interrupted. */
#include "system/system.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

static bool is_mapped(const void *address) { return address != MAP_FAILED; }

/* The limit on the size of a file applies to one in memory too, and passing it kills. */
static bool may_make_file(size_t size) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) || limit.rlim_cur >= size;
}

static bool map_file(void *writable, void *executable, size_t size) {
  int file = may_make_file(size) ? memfd_create("ringtail code", MFD_CLOEXEC) : -1;
  if (file < 0) return false;
  int flags = MAP_SHARED | MAP_FIXED;
  bool has_both = !ftruncate(file, (off_t)size) &&
                  is_mapped(mmap(writable, size, PROT_READ | PROT_WRITE, flags, file, 0)) &&
                  is_mapped(mmap(executable, size, PROT_READ | PROT_EXEC, flags, file, 0));
  close(file);
  return has_both;
}

/* perf looks names up only for memory that has no file. Valgrind cannot run this way. */
static bool map_without_file(void *writable, void *executable, size_t size) {
  return is_mapped(mmap(writable, size, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_FIXED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) &&
         is_mapped(mremap(writable, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, executable)) &&
         !mprotect(executable, size, PROT_READ | PROT_EXEC);
}

bool code_memory_map(void *writable, void *executable, size_t size, bool is_for_perf) {
  return (!is_for_perf && map_file(writable, executable, size)) ||
         map_without_file(writable, executable, size);
}

/* Arm's data caches go by physical addresses, so cleaning one range cleans the other. */
void code_memory_flush(const void *executable, size_t size) {
  __builtin___clear_cache((char *)executable, (char *)executable + size);
}

void memory_clear_on_fork(void *memory, size_t size) { madvise(memory, size, MADV_WIPEONFORK); }

#if defined(__x86_64__)

void read_signal_context(const void *context, struct machine_registers *registers) {
  static const uint8_t places[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                   REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                   REG_R12, REG_R13, REG_R14, REG_R15};
  const mcontext_t *saved = &((const ucontext_t *)context)->uc_mcontext;
  registers->next_instruction = (uintptr_t)saved->gregs[REG_RIP];
  for (size_t i = 0; i < sizeof places; i++) {
    registers->general[i] = (uint64_t)saved->gregs[places[i]];
    memcpy(&registers->floats[i], &saved->fpregs->_xmm[i], sizeof(uint64_t));
  }
}

#elif defined(__aarch64__)

/* The kernel puts the record of the float registers first. */
void read_signal_context(const void *context, struct machine_registers *registers) {
  enum { LINK_REGISTER = 30 };
  const mcontext_t *saved = &((const ucontext_t *)context)->uc_mcontext;
  const struct fpsimd_context *vectors = (const void *)saved->__reserved;
  registers->next_instruction = saved->pc;
  registers->link = saved->regs[LINK_REGISTER];
  memcpy(registers->general, saved->regs, sizeof saved->regs);
  for (size_t i = 0; i < MACHINE_REGISTER_LIMIT; i++)
    registers->floats[i] = (uint64_t)vectors->vregs[i];
}

#endif
