/* The symbol table: chained buckets, doubled when they are full. */
#include "runtime/symbol.h"

#include "runtime/condition.h"
#include "runtime/heap.h"

#include <stdlib.h>

enum { FIRST_BUCKET_COUNT = 1 << 10, SYMBOL_LENGTH_LIMIT = 1 << 30 };

_Static_assert(_Alignof(max_align_t) >= OBJECT_ALIGNMENT, "malloc aligns a symbol for its tag");

struct symbol_table {
  size_t count, bucket_count;
  struct symbol *buckets[];
};

static uint32_t hash_name(const char *name, size_t length) {
  uint32_t hash = 2166136261U; /* FNV-1a */
  for (size_t i = 0; i < length; i++) hash = (hash ^ (uint8_t)name[i]) * 16777619U;
  return (hash ^ hash >> 16) & INT32_MAX; /* which compiled code can compare with directly */
}

static void link_symbol(struct symbol_table *table, struct symbol *symbol) {
  struct symbol **bucket = &table->buckets[symbol->hash & (table->bucket_count - 1)];
  symbol->next = *bucket;
  *bucket = symbol;
  table->count++;
}

static void grow_table(instance *rt) {
  struct symbol_table *old = rt->symbols;
  size_t bucket_count = old ? 2 * old->bucket_count : FIRST_BUCKET_COUNT;
  struct symbol_table *table = calloc(1, sizeof *table + bucket_count * sizeof(struct symbol *));
  if (!table) raise_out_of_memory(rt);
  table->bucket_count = bucket_count;
  for (size_t i = 0; old && i < old->bucket_count; i++) {
    for (struct symbol *symbol = old->buckets[i], *next; symbol; symbol = next) {
      next = symbol->next;
      link_symbol(table, symbol);
    }
  }
  free(old);
  rt->symbols = table;
}

static size_t symbol_size(size_t length) {
  return align_object(sizeof(struct symbol) + length + 1);
}

value symbol_intern(instance *rt, const char *name, size_t length) {
  if (length > SYMBOL_LENGTH_LIMIT)
    raise_error(rt, CONDITION_LIMIT, NULL_VALUE, "a symbol's name is limited to 1 GiB");
  if (!rt->symbols || rt->symbols->count == rt->symbols->bucket_count) grow_table(rt);
  struct symbol_table *table = rt->symbols;
  uint32_t hash = hash_name(name, length);
  struct symbol *symbol = table->buckets[hash & (table->bucket_count - 1)];
  for (; symbol; symbol = symbol->next)
    if (symbol->hash == hash && symbol->length == length &&
        (!length || !memcmp(symbol->name, name, length)))
      return tag_pointer(symbol, TAG_SYMBOL);

  size_t size = symbol_size(length);
  symbol = malloc(size);
  if (!symbol) raise_out_of_memory(rt);
  *symbol = (struct symbol){.hash = hash, .length = (uint32_t)length};
  if (length) memcpy(symbol->name, name, length);
  symbol->name[length] = 0;
  link_symbol(table, symbol);
  heap_charge(rt, size);
  return tag_pointer(symbol, TAG_SYMBOL);
}

value symbol_pinned(instance *rt, const char *name) {
  value symbol = symbol_intern(rt, name, strlen(name));
  as_symbol(symbol)->pinned = true;
  return symbol;
}

static void free_symbols(instance *rt, bool all) {
  struct symbol_table *table = rt->symbols;
  for (size_t i = 0; table && i < table->bucket_count; i++) {
    for (struct symbol **link = &table->buckets[i]; *link;) {
      struct symbol *symbol = *link;
      if (!all && (symbol->marked || symbol->pinned)) {
        symbol->marked = false;
        link = &symbol->next;
      } else {
        *link = symbol->next;
        table->count--;
        heap_refund(rt, symbol_size(symbol->length));
        free(symbol);
      }
    }
  }
}

void symbols_sweep(instance *rt) { free_symbols(rt, false); }

void symbols_destroy(instance *rt) {
  free_symbols(rt, true);
  free(rt->symbols);
}
