/* Finds what native code was doing when a signal came: see runtime/sampler.h. */
#include "backend/native/machine.h"

#include "runtime/sampler.h"
#include "system/system.h"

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

static struct spot_range find_range(const struct native *native, uintptr_t address) {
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
  return low ? table->items[low - 1] : (struct spot_range){0};
}

static const struct site *find_site(const instance *rt, uintptr_t return_address) {
  const struct native *native = native_of(rt);
  return is_code(native, return_address) ? *site_entry(native, (const void *)return_address) : NULL;
}

/* No table is being changed, since no C is running. A return address that is in the link register
 * has a word kept for it, and is put there. */
static bool read_context(const instance *rt, const void *context, struct interruption *found) {
  struct machine_registers registers;
  read_signal_context(context, &registers);
  if (!is_code(native_of(rt), registers.next_instruction)) return false;
  struct spot_range range = find_range(native_of(rt), registers.next_instruction);
  value *top = (value *)(uintptr_t)registers.general[machine_register(STACK_REGISTER)];
  if (native_machine.target.has_link_register && range.spot && !range.pushed) {
    if (range.spot->has_frame)
      top++;
    else
      top->bits = registers.link;
  }
  found->spot = range.spot;
  found->top = top + range.pushed;
  for (uint32_t i = 0; i < native_machine.target.general_count; i++)
    found->registers[i] = registers.general[machine_register(i)];
  for (uint32_t i = 0; i < native_machine.target.float_count; i++)
    found->registers[FIRST_FLOAT_REGISTER + i] =
        registers.floats[machine_register(FIRST_FLOAT_REGISTER + i)];
  return true;
}

const struct probe native_probe = {read_context, find_site};
