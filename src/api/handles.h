/* Handles: the host's names for values, in two tables that the collector updates.
 *
 * Scoped handles are a stack, and persistent ones have a free list. A handle is not an address. It
 * holds a table, an index and a serial number, which the entry repeats for as long as it is in use.
 */
#ifndef RINGTAIL_API_HANDLES_H
#define RINGTAIL_API_HANDLES_H

#include "api/host.h"

enum { HANDLE_SERIAL_SHIFT = 32 };

/* Gives false, with the failure noted, if memory is short. */
bool handles_grow(ringtail *host, enum handle_kind kind);
noreturn void refuse_handle(ringtail *host, ringtail_value handle);

static inline enum handle_kind handle_kind(ringtail_value handle) { return (uintptr_t)handle & 1; }
static inline size_t handle_index(ringtail_value handle) {
  return (uint32_t)(uintptr_t)handle >> 1;
}

static inline ringtail_value handle_fill(ringtail *host, enum handle_kind kind, size_t index,
                                         value v) {
  if (!++host->serial) host->serial = 1;
  uint32_t serial = host->serial;
  host->rt->handles[kind].entries[index] = (struct handle_entry){v, make_fixnum(serial)};
  return (ringtail_value)((uintptr_t)serial << HANDLE_SERIAL_SHIFT | index << 1 | kind);
}

/* These two do not raise. They give NULL, with the failure noted, if memory is short. */
static inline ringtail_value handle_add(ringtail *host, enum handle_kind kind, value v) {
  struct handle_table *table = &host->rt->handles[kind];
  if (table->count == table->capacity && !handles_grow(host, kind)) return NULL;
  return handle_fill(host, kind, table->count++, v);
}
static inline ringtail_value handle_make(ringtail *host, value v) {
  return handle_add(host, HANDLE_SCOPED, v);
}

/* NULL unless the handle is in use. Good until the next handle is made. */
static inline const value *handle_find(const ringtail *host, ringtail_value handle) {
  const struct handle_table *table = &host->rt->handles[handle_kind(handle)];
  if (handle_index(handle) >= table->count) return NULL;
  const struct handle_entry *entry = &table->entries[handle_index(handle)];
  value serial = make_fixnum((int64_t)((uintptr_t)handle >> HANDLE_SERIAL_SHIFT));
  return same(entry->serial, serial) ? &entry->item : NULL;
}

/* Raises unless the handle is in use. */
static inline value handle_value(ringtail *host, ringtail_value handle) {
  const value *found = handle_find(host, handle);
  if (!found) refuse_handle(host, handle);
  return *found;
}

value list_from_handles(ringtail *host, size_t count, const ringtail_value *handles);

/* Memory that lasts as a scoped handle does. Raises if there is none. */
void *scoped_allocate(ringtail *host, size_t size);
void scope_close(ringtail *host, ringtail_scope scope);
void handles_destroy(ringtail *host);

#endif
