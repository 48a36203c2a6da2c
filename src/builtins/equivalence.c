/* eq?, eqv? and equal?, and the few primitives on booleans and procedures.
 *
 * equal? follows Adams and Dybvig, "Efficient Nondestructive Equality Checking for Trees and
 * Graphs". It walks both values as if they were trees, which is quick, but only for a limited
 * amount of work. Then it walks carefully: it merges each two objects that it meets into one class,
 * and skips two that are in the same class already. After enough merges in a row it is quick again.
 * Classes can merge only so often, so the work is nearly linear whatever the cycles and sharing,
 * and small values never pay for a table. */
#include "builtins/equivalence.h"

#include "builtins/number/number.h"
#include "builtins/text.h"
#include "runtime/map.h"
#include "runtime/numeric_vector.h"
#include "runtime/record.h"

enum {
  QUICK_WORK = 1024, /* in pairs or words; later quick stretches average this too */
  CAREFUL_MERGES = 12,
  SHORT_TEXT = 256, /* up to this length, comparing again is cheaper than remembering */
  FIRST_STACK_CAPACITY = 32,
};

/* Two runs of slots that have yet to be compared. Never empty. */
struct pending {
  const value *a, *b;
  size_t count;
};

/* What the careful walk knows. */
struct classes {
  struct map parents; /* from an object to another of its class; a class's root has no entry */
  unsigned merges;    /* since two objects were last found in one class */
  uint32_t random;
};

bool is_eqv(value a, value b) {
  return same(a, b) || (has_tag(a, TAG_OBJECT) && has_tag(b, TAG_OBJECT) && is_number(a) &&
                        is_number(b) && numbers_eqv(a, b));
}

/* Halves the path as it goes. */
static uintptr_t find_root(struct map *parents, uintptr_t object) {
  for (;;) {
    struct map_entry *entry = map_find(parents, object);
    if (!entry) return object;
    const struct map_entry *above = map_find(parents, entry->word);
    if (!above) return entry->word;
    object = entry->word = above->word;
  }
}

/* Gives -1 if `a` and `b` were in one class already, and otherwise the work that may now be done
 * quickly. That varies, so that the careful stretches cannot keep missing each other on a cycle. */
static int64_t merge_classes(struct classes *classes, value a, value b) {
  uintptr_t a_root = find_root(&classes->parents, a.bits);
  uintptr_t b_root = find_root(&classes->parents, b.bits);
  if (a_root == b_root) {
    classes->merges = 0;
    return -1;
  }
  map_enter(&classes->parents, a_root)->word = b_root;
  if (++classes->merges < CAREFUL_MERGES) return 0;
  classes->merges = 0;
  classes->random = classes->random * 1664525 + 1013904223;
  return (classes->random >> 16) % (2 * QUICK_WORK);
}

/* Whether the contents of `a` and `b`, about `work` words, must be compared. */
static inline bool must_enter(struct classes *classes, int64_t *budget, value a, value b,
                              size_t work) {
  *budget -= (int64_t)work;
  if (*budget >= 0) return true;
  *budget = merge_classes(classes, a, b);
  return *budget >= 0;
}

/* For a string or a numeric vector. */
static size_t text_length(value v) { return is_string(v) ? string_length(v) : packed_of(v).size; }

static inline bool are_alike_structures(value a, value b) {
  return is_structural_record(a) && is_record(b) && type_of_record(a) == type_of_record(b);
}

static inline bool are_alike_numeric_vectors(value a, value b) {
  return is_numeric_vector(a) && element_of(a) == element_of(b);
}

/* For values that are not the same word, and are not two pairs, vectors or alike structures. */
static bool leaves_are_equal(value a, value b) {
  if (is_string(a) && is_string(b)) return strings_are_equal(a, b);
  if (are_alike_numeric_vectors(a, b))
    return packed_of(a).size == packed_of(b).size &&
           memcmp(packed_of(a).bytes, packed_of(b).bytes, packed_of(a).size) == 0;
  return is_eqv(a, b);
}

static bool are_long_texts(value a, value b) {
  return ((is_string(a) && is_string(b)) || are_alike_numeric_vectors(a, b)) &&
         text_length(a) > SHORT_TEXT;
}

struct pending_stack {
  struct pending *bottom, *top, *end;
};

static struct pending_stack grown_stack(struct arena *arena, struct pending_stack full) {
  size_t count = (size_t)(full.end - full.bottom);
  size_t capacity = count;
  struct pending *bottom = arena_grow(arena, full.bottom, &capacity, sizeof *bottom);
  return (struct pending_stack){bottom, bottom + count, bottom + capacity};
}

static inline void push_pending(struct arena *arena, struct pending_stack *stack,
                                struct pending pending) {
  if (stack->top == stack->end) *stack = grown_stack(arena, *stack);
  *stack->top++ = pending;
}

/* Takes the next two slots that hold different words. Gives false if there are none. */
static inline bool take_pending(struct pending_stack *stack, value *a, value *b) {
  while (stack->top != stack->bottom) {
    struct pending run = *--stack->top;
    size_t i = 0;
    while (i < run.count && same(run.a[i], run.b[i])) i++;
    if (i == run.count) continue;
    *a = run.a[i];
    *b = run.b[i];
    if (++i < run.count) *stack->top++ = (struct pending){run.a + i, run.b + i, run.count - i};
    return true;
  }
  return false;
}

/* `a` and `b` are different words, here and at the top of the loop. */
static bool graphs_are_equal(struct arena *arena, value a, value b) {
  struct pending first_stack[FIRST_STACK_CAPACITY];
  struct pending_stack stack = {first_stack, first_stack, first_stack + COUNT_OF(first_stack)};
  struct classes classes = {.parents = {.arena = arena}};
  int64_t budget = QUICK_WORK;
  for (;;) {
    if (is_pair(a) && is_pair(b)) {
      const struct pair *x = as_pair(a);
      const struct pair *y = as_pair(b);
      if (must_enter(&classes, &budget, a, b, 1)) {
        if (!same(x->car, y->car)) {
          if (!same(x->cdr, y->cdr))
            push_pending(arena, &stack, (struct pending){&x->cdr, &y->cdr, 1});
          a = x->car;
          b = y->car;
          continue;
        }
        a = x->cdr;
        b = y->cdr;
        if (!same(a, b)) continue;
      }
    } else if (is_vector(a) && is_vector(b)) {
      size_t length = vector_length(a);
      if (length != vector_length(b)) return false;
      if (length && must_enter(&classes, &budget, a, b, length))
        push_pending(arena, &stack,
                     (struct pending){as_vector(a)->items, as_vector(b)->items, length});
    } else if (are_alike_structures(a, b)) {
      size_t count = record_field_count(a);
      if (count && must_enter(&classes, &budget, a, b, count))
        push_pending(arena, &stack,
                     (struct pending){as_record(a)->fields, as_record(b)->fields, count});
    } else if (!are_long_texts(a, b) ||
               must_enter(&classes, &budget, a, b, text_length(a) / WORD_SIZE)) {
      if (!leaves_are_equal(a, b)) return false;
    }
    if (!take_pending(&stack, &a, &b)) return true;
  }
}

/* Apart, so that is_equal needs no frame. */
static __attribute__((noinline)) bool containers_are_equal(instance *rt, value a, value b) {
  struct arena_mark mark = arena_mark(&rt->scratch);
  bool equal = graphs_are_equal(&rt->scratch, a, b);
  arena_release(&rt->scratch, mark);
  return equal;
}

bool is_equal(instance *rt, value a, value b) {
  if (same(a, b)) return true;
  if (is_string(a)) return is_string(b) && strings_are_equal(a, b);
  bool have_parts =
      (is_pair(a) && is_pair(b)) || (is_vector(a) && is_vector(b)) || are_alike_structures(a, b);
  return have_parts ? containers_are_equal(rt, a, b) : leaves_are_equal(a, b);
}

static value eq_p(instance *rt, value a, value b) {
  (void)rt;
  return make_boolean(same(a, b));
}

static value eqv_p(instance *rt, value a, value b) {
  (void)rt;
  return make_boolean(is_eqv(a, b));
}

static value equal_p(instance *rt, value a, value b) { return make_boolean(is_equal(rt, a, b)); }

static value boolean_not(instance *rt, value v) {
  (void)rt;
  return make_boolean(!is_true(v));
}

static value boolean_p(instance *rt, value v) {
  (void)rt;
  return make_boolean(is_boolean(v));
}

static value procedure_p(instance *rt, value v) {
  (void)rt;
  return make_boolean(is_closure(v));
}

const struct primitive equivalence_primitives[] = {
    {"eq?", LEAF(eq_p), {T_ANY, T_ANY}, T_BOOLEAN, P_PURE},
    {"eqv?", LEAF(eqv_p), {T_ANY, T_ANY}, T_BOOLEAN, P_PURE},
    {"equal?", LEAF(equal_p), {T_ANY, T_ANY}, T_BOOLEAN, P_PURE},
    {"not", LEAF(boolean_not), {T_ANY}, T_BOOLEAN, P_PURE},
    {"boolean?", LEAF(boolean_p), {T_ANY}, T_BOOLEAN, P_PURE},
    {"boolean=?", LEAF(eq_p), {T_BOOLEAN, T_BOOLEAN}, T_BOOLEAN, P_PURE | P_CHAIN},
    {"procedure?", LEAF(procedure_p), {T_ANY}, T_BOOLEAN, P_PURE},
    {0},
};
