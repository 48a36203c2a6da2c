/* Rules: how the hot primitives become low IR. The others are calls of their leaves.
 *
 * A rule has only to cover the cases that it makes fast. For the rest it fails or escapes to the
 * leaf, which alone defines the primitive, and which is all that -O0 uses. */
#ifndef RINGTAIL_COMPILER_RULES_H
#define RINGTAIL_COMPILER_RULES_H

#include "compiler/graph.h"

struct lowering;
struct rule;

/* The operands have the primitive's declared types by now. A test ends in `decide` or `answer`, and
 * anything else in `define_result`. */
typedef void lowerer(struct lowering *l, const struct rule *rule, const struct operand *operands);

/* What a primitive does to the parts of objects, for reuse.c. Tests and arithmetic do nothing. */
enum effect {
  EFFECT_UNKNOWN,
  EFFECT_NONE,
  EFFECT_READS,
  EFFECT_WRITES,
  EFFECT_MAKES,
  EFFECT_TESTS_TYPE, /* `detail` has the types, unless it is of a record */
};

/* A store into one leaves the others as they were. A length never changes. */
enum area { AREA_PAIR, AREA_VECTOR, AREA_RECORD, AREA_LENGTH, AREA_WORD };

struct rule {
  const char *name;
  lowerer *lower;
  int64_t detail; /* for the lowerer: an operation, a comparison, types, an offset */
  bool is_test;
  /* Arithmetic has one or both of these instead. They get operands that are all fixnums, or all
   * unboxed doubles. A rule for fixnums or flonums alone has one as well as `lower`. */
  lowerer *on_fixnums, *on_floats;
  bool has_unary_form; /* they handle a second operand that is ABSENT */
  uint8_t effect, area;
};

extern const struct rule data_rules[], record_rules[], test_rules[], number_rules[],
    bytevector_rules[], extent_rules[];

/* NULL if there is none, or if rules are switched off. */
const struct rule *find_rule(instance *rt, const struct primitive *primitive);

static inline bool is_arithmetic(const struct rule *rule) { return !rule->lower; }

/* A *path*, such as `cadr`, may be taken in steps. Each has the pair that it reads as a second
 * operand, and the first is only for a failure to show. */
static inline bool is_path(const struct rule *rule) {
  return rule->effect == EFFECT_READS && rule->area == AREA_PAIR;
}
static inline int32_t path_length(const struct rule *rule) {
  return (int32_t)strlen(rule->name) - 2;
}
static inline char path_letter(const struct rule *rule, const struct instruction *step) {
  return rule->name[path_length(rule) - step->offset];
}

/* What the files of rules share. */

#define FIELD(type, member, tag) ((int32_t)offsetof(struct type, member) - (tag))

/* rules_record.c: the index of a field, out of an operand of %record-ref. */
struct operand without_rank(struct operand index);

/* rules_data.c */
void give_unspecified(struct lowering *l);
void give_length(struct lowering *l, struct operand sequence, int32_t offset);
/* Joins the fast path with one that calls the leaf, from wherever the fast path escaped. */
void join_with_leaf(struct lowering *l);
struct operand shifted_right(struct lowering *l, struct operand x, int amount);
/* Fails unless the index is from zero up to, but not including, `limit`: at most a length. */
void require_index_below(struct lowering *l, struct operand index, struct operand limit);

/* rules_number.c: the result is the unboxed double that the operation gives. */
void give_float(struct lowering *l, enum operation operation, size_t count,
                const struct operand *operands);

#endif
