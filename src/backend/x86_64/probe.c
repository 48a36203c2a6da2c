/* Finds what native code was doing when a signal came: see runtime/sampler.h. */
#include "backend/x86_64/native.h"

#include "runtime/sampler.h"

#include <ucontext.h>

/* For one piece of code, in order. Each runs up to the next. */
struct spot_table {
  size_t count;
  struct spot_range items[];
};

static uintptr_t granule_key(size_t offset) { return 1 + offset / CODE_ALIGNMENT; }

static void set_table(instance *rt, size_t offset, size_t size, struct spot_table *table) {
  struct map *tables = &native_of(rt)->spot_tables;
  tables->arena = &rt->permanent;
  for (uintptr_t key = granule_key(offset); key <= granule_key(offset + size - 1); key++)
    if (table || map_find(tables, key)) map_enter(tables, key)->pointer = table;
}

void keep_spots(instance *rt, struct unit *unit, const struct spot_range *ranges, size_t count) {
  struct spot_table *table = arena_allocate(&unit->arena, sizeof *table + count * sizeof *ranges);
  memcpy(table->items, ranges, (table->count = count) * sizeof *ranges);
  set_table(rt, (size_t)(ranges->start - native_of(rt)->executable),
            (size_t)(ranges[count - 1].start - ranges->start) + 1, table);
}

void forget_code(instance *rt, size_t offset, size_t size) {
  set_table(rt, offset, size, NULL);
  const struct native *native = native_of(rt);
  memset((void *)site_entry(native, native->executable + offset), 0,
         size / SITE_SPACING * sizeof(void *));
}

static bool is_code(const struct native *native, uintptr_t address) {
  return address - (uintptr_t)native->executable < native->used;
}

static const struct spot *find_spot(const instance *rt, uintptr_t address, size_t *pushed) {
  const struct native *native = native_of(rt);
  const struct spot_table *table =
      map_get(&native->spot_tables, granule_key(address - (uintptr_t)native->executable));
  size_t low = 0;
  for (size_t high = table ? table->count : 0; low < high;) {
    size_t middle = (low + high) / 2;
    if ((uintptr_t)table->items[middle].start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  *pushed = low ? table->items[low - 1].pushed : 0;
  return low ? table->items[low - 1].spot : NULL;
}

static const struct site *find_site(const instance *rt, uintptr_t return_address) {
  const struct native *native = native_of(rt);
  return is_code(native, return_address) ? *site_entry(native, (const void *)return_address) : NULL;
}

static uintptr_t read_context(const instance *rt, const void *context, const value **stack_pointer,
                              uint64_t *registers) {
  static const uint8_t places[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI,
                                   REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13};
  const greg_t *machine = ((const ucontext_t *)context)->uc_mcontext.gregs;
  if (!is_code(native_of(rt), (uintptr_t)machine[REG_RIP])) return 0;
  *stack_pointer = (const value *)machine[REG_RSP];
  for (uint32_t i = 0; i < GENERAL_REGISTER_COUNT; i++)
    registers[i] = (uint64_t)machine[places[machine_register(i)]];
  fpregset_t vectors = ((const ucontext_t *)context)->uc_mcontext.fpregs;
  for (uint32_t i = 0; i < FLOAT_REGISTER_COUNT; i++)
    memcpy(&registers[FIRST_FLOAT_REGISTER + i], &vectors->_xmm[i], WORD_SIZE);
  return (uintptr_t)machine[REG_RIP];
}

const struct probe native_probe = {read_context, find_spot, find_site};
