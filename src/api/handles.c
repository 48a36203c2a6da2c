/* The parts of handles.h that are not in line: growth, scopes, and persistent handles. */
#include "api/handles.h"

#include <stdlib.h>

enum { INDEX_LIMIT = 1 << 30, FIRST_CAPACITY = 64 };

/* It is freed with the handle at `index`. */
struct scoped_buffer {
  struct scoped_buffer *older;
  size_t index;
  char bytes[];
};

bool handles_grow(ringtail *host, enum handle_kind kind) {
  struct handle_table *table = &host->rt->handles[kind];
  size_t capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY;
  void *grown =
      capacity > INDEX_LIMIT ? NULL : realloc(table->entries, capacity * sizeof *table->entries);
  if (!grown) {
    host_note_raised(host, host->rt->roots[ROOT_OUT_OF_MEMORY], FALSE_VALUE);
    return false;
  }
  table->entries = grown;
  table->capacity = capacity;
  return true;
}

void refuse_handle(ringtail *host, ringtail_value handle) {
  if (!handle && host->status != RINGTAIL_OK) host_give_up(host);
  raise_error(host->rt, CONDITION_ERROR, NULL_VALUE, "expected a handle, got %s",
              handle ? "one that has ended or is of another instance" : "NULL");
}

value list_from_handles(ringtail *host, size_t count, const ringtail_value *handles) {
  value list = NULL_VALUE;
  if (count) host_pointer(host->rt, handles, "handles");
  while (count--) list = cons(host->rt, handle_value(host, handles[count]), list);
  return list;
}

void *scoped_allocate(ringtail *host, size_t size) {
  ringtail_value owner = handle_make(host, FALSE_VALUE);
  struct scoped_buffer *buffer = owner ? malloc(sizeof *buffer + size) : NULL;
  if (!buffer) raise_out_of_memory(host->rt);
  *buffer = (struct scoped_buffer){host->buffers, handle_index(owner)};
  host->buffers = buffer;
  return buffer->bytes;
}

void scope_close(ringtail *host, ringtail_scope scope) {
  struct handle_table *table = &host->rt->handles[HANDLE_SCOPED];
  if (scope < table->count) table->count = scope;
  while (host->buffers && host->buffers->index >= scope) {
    struct scoped_buffer *buffer = host->buffers;
    host->buffers = buffer->older;
    free(buffer);
  }
}

void handles_destroy(ringtail *host) {
  scope_close(host, 0);
  for (size_t i = 0; i < HANDLE_KIND_COUNT; i++) free(host->rt->handles[i].entries);
}

ringtail_scope ringtail_open_scope(ringtail *scheme) {
  return scheme->rt->handles[HANDLE_SCOPED].count;
}

static void check_handle(ringtail *host, void *handle) { handle_value(host, handle); }

/* Like handle_find, but it notes the failure. */
static const value *find_for(ringtail *host, const char *who, ringtail_value handle) {
  const value *found = handle_find(host, handle);
  if (!found) host_attempt(host, who, check_handle, handle);
  return found;
}

ringtail_value ringtail_close_scope(ringtail *scheme, ringtail_scope scope,
                                    ringtail_value survivor) {
  if (scheme->is_busy) return NULL;
  const value *found = survivor ? find_for(scheme, __func__, survivor) : NULL;
  value kept = found ? *found : FALSE_VALUE;
  scope_close(scheme, scheme->call && scope < scheme->call->scope ? scheme->call->scope : scope);
  return found ? handle_make(scheme, kept) : NULL;
}

ringtail_value ringtail_keep(ringtail *scheme, ringtail_value v) {
  const value *found = scheme->is_busy ? NULL : find_for(scheme, __func__, v);
  if (!found) return NULL;
  if (!scheme->free_handle) return handle_add(scheme, HANDLE_PERSISTENT, *found);
  size_t index = scheme->free_handle - 1;
  scheme->free_handle = fixnum_value(scheme->rt->handles[HANDLE_PERSISTENT].entries[index].item);
  return handle_fill(scheme, HANDLE_PERSISTENT, index, *found);
}

void ringtail_release(ringtail *scheme, ringtail_value v) {
  if (handle_kind(v) != HANDLE_PERSISTENT || !handle_find(scheme, v)) return;
  scheme->rt->handles[HANDLE_PERSISTENT].entries[handle_index(v)] =
      (struct handle_entry){make_fixnum((int64_t)scheme->free_handle), FALSE_VALUE};
  scheme->free_handle = handle_index(v) + 1;
}
