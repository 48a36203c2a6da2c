/* The symbol table: chained buckets, doubled when they are full. */
#include "runtime/symbol.h"

#include "runtime/condition.h"
#include "runtime/heap.h"
#include "runtime/map.h"

#include <stdlib.h>

enum { FIRST_BUCKET_COUNT = 1 << 10, SYMBOL_LENGTH_LIMIT = 1 << 30 };

_Static_assert(_Alignof(max_align_t) >= OBJECT_ALIGNMENT, "malloc aligns a symbol for its tag");

struct symbol_table {
  size_t count, bucket_count;
  struct symbol *uninterned; /* a chain that is in no bucket, and is not counted */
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
  table->uninterned = old ? old->uninterned : NULL;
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

static struct symbol *make_symbol(instance *rt, const char *name, size_t length, uint32_t hash) {
  if (length > SYMBOL_LENGTH_LIMIT)
    raise_error(rt, CONDITION_LIMIT, NULL_VALUE, "a symbol's name is limited to 1 GiB");
  struct symbol *symbol = calloc(1, symbol_size(length));
  if (!symbol) raise_out_of_memory(rt);
  symbol->hash = hash;
  symbol->length = (uint32_t)length;
  if (length) memcpy(symbol->name, name, length);
  uint64_t start;
  memcpy(&start, symbol->name, sizeof start);
  if (length <= WORD_SIZE && !(start & UINT64_C(0x8080808080808080)))
    symbol->short_length = (uint8_t)make_fixnum((int64_t)length).bits;
  heap_charge(rt, symbol_size(length));
  return symbol;
}

value symbol_intern(instance *rt, const char *name, size_t length) {
  if (!rt->symbols || rt->symbols->count == rt->symbols->bucket_count) grow_table(rt);
  struct symbol_table *table = rt->symbols;
  uint32_t hash = hash_name(name, length);
  struct symbol *symbol = table->buckets[hash & (table->bucket_count - 1)];
  for (; symbol; symbol = symbol->next)
    if (symbol->hash == hash && symbol->length == length &&
        (!length || !memcmp(symbol->name, name, length)))
      return tag_pointer(symbol, TAG_SYMBOL);
  symbol = make_symbol(rt, name, length, hash);
  link_symbol(table, symbol);
  return tag_pointer(symbol, TAG_SYMBOL);
}

value symbol_uninterned(instance *rt, const char *name, size_t length) {
  if (!rt->symbols) grow_table(rt);
  struct symbol *symbol = make_symbol(rt, name, length, hash_name(name, length));
  symbol->uninterned = true;
  symbol->next = rt->symbols->uninterned;
  rt->symbols->uninterned = symbol;
  return tag_pointer(symbol, TAG_SYMBOL);
}

value symbol_pinned(instance *rt, const char *name) {
  value symbol = symbol_intern(rt, name, strlen(name));
  as_symbol(symbol)->pinned = true;
  return symbol;
}

static void list_chain(const struct symbol *symbol, struct map *symbols) {
  for (; symbol; symbol = symbol->next) map_enter(symbols, tag_pointer(symbol, TAG_SYMBOL).bits);
}

void symbols_list(instance *rt, struct map *symbols) {
  const struct symbol_table *table = rt->symbols;
  for (size_t i = 0; i < table->bucket_count; i++) list_chain(table->buckets[i], symbols);
  list_chain(table->uninterned, symbols);
}

static void free_chain(instance *rt, struct symbol **link, bool all) {
  while (*link) {
    struct symbol *symbol = *link;
    if (!all && (symbol->marked || symbol->pinned)) {
      symbol->marked = false;
      link = &symbol->next;
    } else {
      *link = symbol->next;
      rt->symbols->count -= !symbol->uninterned;
      heap_refund(rt, symbol_size(symbol->length));
      free(symbol);
    }
  }
}

static void free_symbols(instance *rt, bool all) {
  struct symbol_table *table = rt->symbols;
  if (!table) return;
  for (size_t i = 0; i < table->bucket_count; i++) free_chain(rt, &table->buckets[i], all);
  free_chain(rt, &table->uninterned, all);
}

void symbols_sweep(instance *rt) { free_symbols(rt, false); }

void symbols_destroy(instance *rt) {
  free_symbols(rt, true);
  free(rt->symbols);
}
