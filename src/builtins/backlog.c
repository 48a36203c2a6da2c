/* Backlogs: what a recursion through a constructor keeps in place of frames.
 *
 * Where (cons 1 (walk)) would leave a frame that holds the 1, compiled code makes the pair at once,
 * and jumps. The pair is an unfinished *cell*: its *hole*, the cdr, holds the cells before it. When
 * the recursion has its last value, one pass fills the holes, and so turns the links round.
 *
 *   #f                       the empty backlog
 *   a pair or a record       a cell, whose last word is the hole
 *   #(backlog cell index)    a cell whose hole is another word
 *   #(backlog list #f)       a list that is to be copied in front, as for ,@list
 *
 * Invariant: nothing changes a backlog before that pass, and only the frame of the recursion refers
 * to it. So a continuation shares it just as it would share the frames. */
#include "builtins/pair.h"
#include "builtins/primitive.h"
#include "runtime/condition.h"
#include "runtime/continuation.h"
#include "runtime/object.h"
#include "runtime/record.h"
#include "runtime/symbol.h"
#include "system/system.h"

enum { LINK_BACKLOG, LINK_CELL, LINK_INDEX };

static value *words_of(value cell) {
  return (value *)(uintptr_t)(cell.bits & ~(uint64_t)POINTER_MASK);
}

static size_t last_index(value cell) {
  return is_pair(cell) ? 1 : (size_t)fixnum_value(type_of_record(cell)->field_count);
}

static value copy_cell(instance *rt, value cell) {
  size_t size = align_object((last_index(cell) + 1) * WORD_SIZE);
  value *copy = heap_allocate(rt, size, CONTENTS_TRACED);
  memcpy(copy, words_of(cell), size);
  return tag_pointer(copy, cell.bits & POINTER_MASK);
}

/* Does what `append` does, and fails in the same words. */
static value splice(instance *rt, value front, value back) {
  if (is_circular(front))
    raise_error(rt, CONDITION_ERROR, list1(rt, front),
                "append: expected a list that is not circular, got");
  value copy = back, rest = front;
  for (value *link = &copy; is_pair(rest); rest = cdr(rest), link = &as_pair(*link)->cdr)
    *link = cons(rt, car(rest), back);
  if (is_null(rest)) return copy;
  if (is_pair(front)) rest = cons(rt, symbol_pinned(rt, "..."), rest);
  raise_error(rt, CONDITION_ERROR, list1(rt, rest), "append: expected a list, got");
}

/* Fills in the first cell of a backlog, or a copy of it, and gives the rest. */
static value fill_first(instance *rt, value backlog, value *result, bool is_shared) {
  const value *link = is_vector(backlog) ? as_vector(backlog)->items : NULL;
  value cell = link ? link[LINK_CELL] : backlog;
  if (link && !is_true(link[LINK_INDEX])) {
    *result = splice(rt, cell, *result);
    return link[LINK_BACKLOG];
  }
  if (is_shared) cell = copy_cell(rt, cell);
  value *hole = words_of(cell) + (link ? (size_t)fixnum_value(link[LINK_INDEX]) : last_index(cell));
  value rest = link ? link[LINK_BACKLOG] : *hole;
  heap_store(rt, hole, *result);
  *result = cell;
  return rest;
}

/* In one test, which the size of the nursery makes possible. */
static bool is_young_pair(const instance *rt, value v) {
  _Static_assert(!(NURSERY_RESERVE & (NURSERY_RESERVE - 1)), "a mask must cover the nursery");
  uintptr_t first = (uintptr_t)rt - NURSERY_RESERVE + TAG_PAIR;
  return !((v.bits - first) & ~(uint64_t)(NURSERY_RESERVE - OBJECT_ALIGNMENT));
}

static inline void turn_link(value *backlog, value *filled) {
  value cell = *backlog;
  *backlog = cdr(cell);
  as_pair(cell)->cdr = *filled;
  *filled = cell;
}

/* The commonest case: fills in the pairs that a backlog begins with, and gives the rest. Each
 * survivor of a collection is old, so every pair after an old one is old too, and only that first
 * one needs the write barrier. */
static value fill_pairs(instance *rt, value backlog, value *result) {
  value filled = *result;
#pragma GCC unroll 8
  while (is_young_pair(rt, backlog)) turn_link(&backlog, &filled);
  *result = filled;
  if (!is_pair(backlog)) return backlog;
  backlog = fill_first(rt, backlog, result, false);
  filled = *result;
#pragma GCC unroll 8
  while (is_pair(backlog)) turn_link(&backlog, &filled);
  *result = filled;
  return backlog;
}

/* If a continuation may come back for the backlog, the result is made of copies. */
static value fill_backlog(instance *rt, value backlog, value result) {
  bool is_shared = continuation_may_share_top(rt);
  while (is_true(backlog))
    backlog = is_pair(backlog) && !is_shared ? fill_pairs(rt, backlog, &result)
                                             : fill_first(rt, backlog, &result, is_shared);
  return result;
}

static value refuse_backlog(instance *rt) {
  raise_at(rt, CONDITION_STACK, (struct span){0},
           "this call keeps no frame, but each level of its recursion adds to the result: does it "
           "ever end?",
           "recursion is too deep: its unfinished result went past the limit of %s",
           memory_size_text(&rt->scratch, (size_t)fixnum_value(rt->backlog_limit)));
}

/* (%check-ends 'map list ...) fails if every one of the lists is circular. */
static value check_ends(instance *rt, value who, value lists) {
  for (value rest = lists; is_pair(rest); rest = cdr(rest))
    if (!is_circular(car(rest))) return UNSPECIFIED;
  raise_error(rt, CONDITION_ERROR, list1(rt, car(lists)),
              "%s: expected a list that is not circular, got", symbol_name(who));
}

const struct primitive backlog_primitives[] = {
    {"%fill-backlog", LEAF(fill_backlog), {T_ANY, T_ANY}, T_ANY, P_NAMELESS},
    {"%refuse-backlog", LEAF(refuse_backlog), {0}, 0, P_NAMELESS},
    /* Only as the test of an `if`, which the flow builder settles: see flow_backlog.c. */
    {"%backlog-is-long?", NULL, {0}, T_BOOLEAN, P_NO_ALLOCATION},
    {"%check-ends", LEAF(check_ends), {T_SYMBOL, REST}, T_OTHER, P_NAMELESS | P_RARE},
    {0},
};
