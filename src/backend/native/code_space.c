/* Memory for machine code. Permanent code is packed; that of an `eval` is in blocks whose sizes are
 * powers of two, which are used again.
 *
 * One piece of shared memory is mapped twice, as `writable` and `executable`, so that no address is
 * both and a change takes no system call. A fork would leave two processes changing that piece. So
 * code is made in private memory, `original`, and copied there, and a child fills a new piece from
 * the original that it has inherited. */
#include "backend/native/machine.h"

#include "runtime/condition.h"
#include "runtime/heap.h"
#include "system/system.h"

#include <errno.h>
#include <unistd.h>

enum { SMALLEST_SIZE_CLASS = 5, COMMIT_STEP = 1 << 18 };

static size_t sites_size(size_t code_size) {
  return code_size / SITE_SPACING * sizeof(struct site *);
}

/* The original, the sites, and a page for `is_unforked`. */
static size_t private_size(const struct native *native) {
  return native->capacity + sites_size(native->capacity) + LARGEST_PAGE_SIZE;
}

/* Only a refusal to execute is no limit, and session_create tells the two apart by that. */
static void map_views(instance *rt) {
  struct native *native = native_of(rt);
  if (!code_memory_map(native->writable, (void *)native->executable, native->capacity,
                       rt->options.perf_map)) {
    rt->outcome = OUTCOME_UNCAUGHT; /* no handler can run */
    raise_at(rt, errno == EACCES || errno == EPERM ? CONDITION_ERROR : CONDITION_LIMIT,
             (struct span){0}, "the portable engine needs none",
             "cannot get memory for machine code: %s", strerror(errno));
  }
  memcpy(native->writable, native->original, native->used);
  code_memory_flush(native->executable, native->used);
  *rt->is_unforked = true;
}

void code_space_survive_fork(instance *rt) {
  if (engine_has_forked(rt)) map_views(rt);
}

void code_space_create(instance *rt) {
  struct native *native = rt->engine_state = NEW(&rt->permanent, struct native);
  size_t affordable = round_to_huge_pages(memory_address_limit() / 64);
  native->capacity =
      affordable < native_machine.code_limit ? affordable : native_machine.code_limit;
  if (rt->options.perf_map)
    native->perf_map = fopen(arena_format(&rt->scratch, "/tmp/perf-%d.map", getpid()), "wxe");
  native->original = memory_reserve_addresses(private_size(native));
  native->writable = memory_reserve_addresses(2 * native->capacity);
  if (!native->original || !native->writable) raise_out_of_memory(rt);
  native->executable = native->writable + native->capacity;
  native->sites = (const struct site **)(native->original + native->capacity);
  rt->is_unforked = (bool *)(native->original + private_size(native) - LARGEST_PAGE_SIZE);
  if (!memory_commit(rt->is_unforked, LARGEST_PAGE_SIZE)) raise_out_of_memory(rt);
  memory_clear_on_fork(rt->is_unforked, LARGEST_PAGE_SIZE);
  map_views(rt);
}

void code_space_destroy(instance *rt) {
  struct native *native = native_of(rt);
  if (!native) return;
  if (native->original) memory_release(native->original, private_size(native));
  if (native->writable) memory_release(native->writable, 2 * native->capacity);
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
  if (offset + size >= native->committed) {
    size_t committed = ((offset + size) / COMMIT_STEP + 1) * COMMIT_STEP;
    if (!memory_commit(native->original, committed) ||
        !memory_commit((void *)native->sites, sites_size(committed)))
      raise_out_of_memory(rt);
    native->committed = committed;
  }
  native->used = offset + size;
  return offset;
}

static void give_block(struct native *native, size_t offset, size_t size_class) {
  memcpy(native->original + offset, &native->free_blocks[size_class], sizeof(size_t));
  native->free_blocks[size_class] = offset;
}

/* The code of an `eval` leaves the last eighth, so that a handler can still be compiled. From there
 * on it makes do with halves of bigger blocks. */
static size_t take_sized(instance *rt, size_t size_class) {
  struct native *native = native_of(rt);
  size_t size = (size_t)1 << size_class, offset = native->free_blocks[size_class];
  if (offset) {
    memcpy(&native->free_blocks[size_class], native->original + offset, sizeof(size_t));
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
  for (const struct code_block *block = unit->code; block; block = block->next) {
    if (rt->options.marks_spots) forget_code(rt, block->offset, (size_t)1 << block->size_class);
    give_block(native_of(rt), block->offset, block->size_class);
  }
}

static void publish(instance *rt, size_t offset, size_t size) {
  const struct native *native = native_of(rt);
  code_space_survive_fork(rt);
  memcpy(native->writable + offset, native->original + offset, size);
  code_memory_flush(native->executable + offset, size);
}

void patch_code(instance *rt, const uint8_t *at, const void *bytes, size_t size) {
  const struct native *native = native_of(rt);
  size_t offset = (size_t)(at - native->executable);
  memcpy(native->original + offset, bytes, size);
  publish(rt, offset, size);
}

const uint8_t *install_code(instance *rt, struct unit *unit, const char *name,
                            void (*assemble)(struct assembler *, void *), void *context) {
  struct native *native = native_of(rt);
  struct assembler assembler = {.arena = &rt->compiler->arena};
  assemble(&assembler, context);
  bool is_packed = !unit || unit->permanent;
  size_t size = assembler.size + assembler.slack;
  size_t offset = is_packed ? take_fresh(rt, size) : take_block(rt, unit, size);
  do {
    begin_second_pass(&assembler, native->original + offset, native->executable + offset);
    assemble(&assembler, context);
  } while (!finish_second_pass(&assembler));
  publish(rt, offset, assembler.size);
  if (is_packed) native->used = offset + assembler.size;
  rt->statistics.code_bytes += assembler.size;
  if (native->perf_map)
    (void)fprintf(native->perf_map, "%zx %zx %s\n", (size_t)assembler.origin, assembler.size, name);
  return assembler.origin;
}
