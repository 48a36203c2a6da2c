/* Memory for machine code. Permanent code is packed; that of an `eval` is in blocks whose sizes are
 * powers of two, which are used again. */
#include "backend/x86_64/native.h"

#include "runtime/condition.h"
#include "runtime/heap.h"
#include "runtime/memory.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LARGEST_CAPACITY = 1 << 29, SMALLEST_SIZE_CLASS = 5 };

static size_t sites_size(const struct native *native) {
  return native->capacity / SITE_SPACING * sizeof(struct site *);
}

static void *mapped(void *address) { return address == MAP_FAILED ? NULL : address; }

static void map_file(struct native *native) {
  int file = memfd_create("ringtail code", MFD_CLOEXEC);
  if (file < 0) return;
  if (!ftruncate(file, (off_t)native->capacity)) {
    native->writable =
        mapped(mmap(NULL, native->capacity, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
    native->executable =
        mapped(mmap(NULL, native->capacity, PROT_READ | PROT_EXEC, MAP_SHARED, file, 0));
  }
  close(file);
}

/* The limit on the size of a file applies to one in memory too, and passing it kills. */
static bool may_make_file(size_t size) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) || limit.rlim_cur >= size;
}

/* perf looks names up only for memory that has no file. Valgrind cannot run this way. */
static void map_without_file(struct native *native) {
  native->writable = mapped(mmap(NULL, native->capacity, PROT_READ | PROT_WRITE,
                                 MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  void *alias = mapped(mremap(native->writable, 0, native->capacity, MREMAP_MAYMOVE));
  if (alias && !mprotect(alias, native->capacity, PROT_READ | PROT_EXEC))
    native->executable = alias;
}

/* The processors of Intel's erratum on jumps that end at or cross a 32-byte boundary. */
static bool dislikes_straddling_branches(void) {
  return __builtin_cpu_is("skylake") || __builtin_cpu_is("skylake-avx512") ||
         __builtin_cpu_is("cascadelake");
}

void code_space_create(instance *rt) {
  struct native *native = rt->engine_state = NEW(&rt->permanent, struct native);
  size_t affordable = round_to_huge_pages(memory_address_limit() / 64);
  native->capacity = affordable < LARGEST_CAPACITY ? affordable : LARGEST_CAPACITY;
  native->pads_branches = dislikes_straddling_branches();
  if (rt->options.perf_map)
    native->perf_map = fopen(arena_format(&rt->scratch, "/tmp/perf-%d.map", getpid()), "wxe");
  if (rt->options.perf_map || !may_make_file(native->capacity))
    map_without_file(native);
  else
    map_file(native);
  if (!native->writable || !native->executable)
    raise_at(rt, CONDITION_LIMIT, (struct span){0}, "the portable engine needs none",
             "cannot get memory for machine code: %s", strerror(errno));
  native->sites = memory_reserve(sites_size(native));
  if (!native->sites) raise_out_of_memory(rt);
}

void code_space_destroy(instance *rt) {
  struct native *native = native_of(rt);
  if (!native) return;
  if (native->writable) memory_release(native->writable, native->capacity);
  if (native->executable) memory_release((void *)native->executable, native->capacity);
  if (native->sites) memory_release(native->sites, sites_size(native));
  if (native->perf_map) (void)fclose(native->perf_map);
}

static size_t fresh_offset(const struct native *native) {
  return (native->used + CODE_ALIGNMENT - 1) & ~(size_t)(CODE_ALIGNMENT - 1);
}

static noreturn void raise_full(instance *rt) {
  heap_request_major_collection(rt); /* which frees the code of dead units */
  raise_at(rt, CONDITION_LIMIT, (struct span){0}, NULL, "machine code is limited to %s",
           memory_size_text(&rt->scratch, native_of(rt)->capacity));
}

static size_t take_fresh(instance *rt, size_t size) {
  struct native *native = native_of(rt);
  size_t offset = fresh_offset(native);
  if (offset + size >= native->capacity) raise_full(rt);
  native->used = offset + size;
  return offset;
}

static void give_block(struct native *native, size_t offset, size_t size_class) {
  memcpy(native->writable + offset, &native->free_blocks[size_class], sizeof(size_t));
  native->free_blocks[size_class] = offset;
}

/* The code of an `eval` leaves the last eighth, so that a handler can still be compiled. From there
 * on it makes do with halves of bigger blocks. */
static size_t take_sized(instance *rt, size_t size_class) {
  struct native *native = native_of(rt);
  size_t size = (size_t)1 << size_class, offset = native->free_blocks[size_class];
  if (offset) {
    memcpy(&native->free_blocks[size_class], native->writable + offset, sizeof(size_t));
    return offset;
  }
  if (fresh_offset(native) + size < native->capacity - native->capacity / 8)
    return take_fresh(rt, size);
  if (size >= native->capacity) raise_full(rt);
  offset = take_sized(rt, size_class + 1);
  give_block(native, offset + size, size_class);
  return offset;
}

static size_t take_block(instance *rt, struct unit *unit, size_t size) {
  struct code_block *block = NEW(&unit->arena, struct code_block);
  for (block->size_class = SMALLEST_SIZE_CLASS; (size_t)1 << block->size_class < size;)
    block->size_class++;
  block->offset = take_sized(rt, block->size_class);
  block->next = unit->code;
  unit->code = block;
  return block->offset;
}

void code_space_free(instance *rt, struct unit *unit) {
  for (const struct code_block *block = unit->code; block; block = block->next)
    give_block(native_of(rt), block->offset, block->size_class);
}

const uint8_t *install_code(instance *rt, struct unit *unit, const char *name,
                            void (*assemble)(struct assembler *, void *), void *context) {
  struct native *native = native_of(rt);
  struct assembler assembler = {.arena = &rt->compiler->arena};
  assemble(&assembler, context);
  bool is_packed = !unit || unit->permanent;
  size_t size = assembled_size_limit(&assembler);
  size_t offset = is_packed ? take_fresh(rt, size) : take_block(rt, unit, size);
  do {
    begin_second_pass(&assembler, native->writable + offset, native->executable + offset);
    assemble(&assembler, context);
  } while (!finish_second_pass(&assembler));
  if (is_packed) native->used = offset + assembler.size;
  rt->statistics.code_bytes += assembler.size;
  if (native->perf_map)
    (void)fprintf(native->perf_map, "%zx %zx %s\n", (size_t)assembler.origin, assembler.size, name);
  return assembler.origin;
}
