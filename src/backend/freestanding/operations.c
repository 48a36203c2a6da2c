/* What each built-in procedure of the subset means in C, for each list of operand types.
 *
 * Every row gives what Scheme gives, or traps. The rt_ functions are in support.c. */
#include "backend/freestanding/translator.h"

#include <float.h>

#define ORDERING(name, operator)                                                                   \
  {name, "iib", "#1 " operator" #2", 0}, {name, "ddb", "#1 " operator" #2", 0},                    \
      {name, "uub", "#1 " operator" #2", 0}, {name, "uib", "rt_order($1, $2) " operator" 0", 0},   \
      {name, "iub", "0 " operator" rt_order($2, $1)", 0},                                          \
      {name, "idb", "rt_compare($1, $2) " operator" 0.0", 0},                                      \
      {name, "dib", "0.0 " operator" rt_compare($2, $1)", 0}, {                                    \
    "char" name "?", "ccb", "#1 " operator" #2", 0                                                 \
  }
#define ROUNDING(name, function)                                                                   \
  {name, "ii", "#1", 0}, { name, "dd", function "($1)", 0 }
#define SIGN(name, operator)                                                                       \
  {name, "ib", "#1 " operator" 0", 0}, {name, "ub", "rt_order($1, 0) " operator" 0", 0}, {         \
    name, "db", "#1 " operator" 0.0", 0                                                            \
  }

/* A name with a space in it is a special case, which the code below chooses. */
static const struct c_operation operations[] = {
    {"+", "iii", "rt_add($1, $2, $L)", MAY_TRAP},
    {"+", "ddd", "#1 + #2", 0},
    {"-", "iii", "rt_subtract($1, $2, $L)", MAY_TRAP},
    {"-", "ddd", "#1 - #2", 0},
    {"-", "ii", "rt_subtract(0, $1, $L)", MAY_TRAP},
    {"-", "dd", "-#1", 0},
    {"*", "iii", "rt_multiply($1, $2, $L)", MAY_TRAP},
    {"*", "ddd", "#1 * #2", 0},
    {"/", "ddd", "#1 / #2", 0},
    {"/", "did", "#1 / (double)rt_divisor($2, $L)", MAY_TRAP},
    {"/", "dd", "1.0 / #1", 0},
    {"quotient", "iii", "rt_quotient($1, $2, $L)", MAY_TRAP},
    {"quotient constant", "iii", "#1 / #2", 0},
    {"remainder", "iii", "rt_remainder($1, $2, $L)", MAY_TRAP},
    {"remainder constant", "iii", "#1 % #2", 0},
    {"modulo", "iii", "rt_modulo($1, $2, $L)", MAY_TRAP},
    {"floor-quotient", "iii", "rt_floor_quotient($1, $2, $L)", MAY_TRAP},
    {"abs", "ii", "rt_abs($1, $L)", MAY_TRAP},
    {"abs", "dd", "rt_fabs($1)", 0},
    {"min", "iii", "rt_min($1, $2)", 0},
    {"min", "ddd", "rt_fmin($1, $2)", 0},
    {"max", "iii", "rt_max($1, $2)", 0},
    {"max", "ddd", "rt_fmax($1, $2)", 0},
    ROUNDING("floor", "rt_floor"),
    ROUNDING("ceiling", "rt_ceiling"),
    ROUNDING("truncate", "rt_truncate"),
    ROUNDING("round", "rt_round"),
    {"exact", "ii", "#1", 0},
    {"exact", "di", "rt_exact($1, $L)", MAY_TRAP},
    {"inexact", "id", "(double)#1", 0},
    {"inexact", "dd", "#1", 0},

    ORDERING("=", "=="),
    ORDERING("<", "<"),
    ORDERING(">", ">"),
    ORDERING("<=", "<="),
    ORDERING(">=", ">="),
    SIGN("zero?", "=="),
    SIGN("positive?", ">"),
    SIGN("negative?", "<"),
    {"even?", "ib", "#1 % 2 == 0", 0},
    {"odd?", "ib", "#1 % 2 != 0", 0},
    {"nan?", "db", "rt_is_nan($1)", 0},
    {"infinite?", "db", "rt_fabs($1) > DBL_MAX", 0},
    {"finite?", "db", "rt_fabs($1) <= DBL_MAX", 0},
    {"not", "bb", "!#1", 0},
    {"boolean=?", "bbb", "#1 == #2", 0},
    {"symbol=?", "ssb", "#1 == #2", 0},
    {"eqv?", "iib", "#1 == #2", 0},
    {"eqv?", "bbb", "#1 == #2", 0},
    {"eqv?", "ccb", "#1 == #2", 0},
    {"eqv?", "ssb", "#1 == #2", 0},
    {"eq?", "bbb", "#1 == #2", 0},
    {"eq?", "ccb", "#1 == #2", 0},
    {"eq?", "ssb", "#1 == #2", 0},
    {"char->integer", "ci", "#1", 0},
    {"integer->char", "ic", "rt_character($1, $L)", MAY_TRAP},

    {"bitwise-and", "iii", "#1 & #2", 0},
    {"bitwise-ior", "iii", "#1 | #2", 0},
    {"bitwise-xor", "iii", "#1 ^ #2", 0},
    {"bitwise-not", "ii", "~#1", 0},
    {"arithmetic-shift", "iii", "rt_shift($1, $2, $L)", MAY_TRAP},
    {"arithmetic-shift right", "iii", "rt_shift_right($1, $2)", 0},
    {"+ masked", "iii", "rt_wrap_add($1, $2)", 0},
    {"- masked", "iii", "rt_wrap_subtract($1, $2)", 0},
    {"* masked", "iii", "rt_wrap_multiply($1, $2)", 0},
    {"arithmetic-shift masked", "iii", "rt_wrap_shift($1, $2)", 0},

    {"wrap-uint8", "ii", "#1 & 0xFF", 0},
    {"wrap-uint16", "ii", "#1 & INT64_C(0xFFFF)", 0},
    {"wrap-uint32", "ii", "#1 & INT64_C(0xFFFFFFFF)", 0},
    {"wrap-uint64", "iu", "(uint64_t)#1", 0},
    {"wrap-int8", "ii", "rt_extend($1, 8)", 0},
    {"wrap-int16", "ii", "rt_extend($1, 16)", 0},
    {"wrap-int32", "ii", "rt_extend($1, 32)", 0},
    {"wrap-int64", "ii", "#1", 0},

    {"to int", "ui", "rt_from_uint64($1, $L)", MAY_TRAP},
    {"to int masked", "ui", "rt_signed($1)", 0},
    {"to uint64", "iu", "rt_uint64($1, $L)", MAY_TRAP},
    {"to uint64 masked", "iu", "(uint64_t)#1", 0},
    {"bitwise-and", "uuu", "#1 & #2", 0},
    {"bitwise-ior", "uuu", "#1 | #2", 0},
    {"bitwise-xor", "uuu", "#1 ^ #2", 0},
    {"arithmetic-shift right", "uiu", "#1 >> #2", 0},
    {"arithmetic-shift", "uiu", "rt_unsigned_shift($1, $2, $L)", MAY_TRAP},
    {"quotient", "uuu", "#1 / rt_unsigned_divisor($2, $L)", MAY_TRAP},
    {"remainder", "uuu", "#1 % rt_unsigned_divisor($2, $L)", MAY_TRAP},
    {"modulo", "uuu", "#1 % rt_unsigned_divisor($2, $L)", MAY_TRAP},
    {"even?", "ub", "#1 % 2 == 0", 0},
    {"odd?", "ub", "#1 % 2 != 0", 0},
    {"eqv?", "uub", "#1 == #2", 0},
    {"eqv?", "uib", "rt_order($1, $2) == 0", 0},
    {"eqv?", "iub", "rt_order($2, $1) == 0", 0},
    {"inexact", "ud", "(double)#1", 0},

    {"bytevector-fill!", "Biv", "rt_fill_bytes($1, @1, rt_byte($2, $L))", MAY_TRAP | MAY_WRITE},
    {"vector-fill!", "Iiv", "rt_fill_ints($1, @1, $2)", MAY_WRITE},
    {"vector-fill!", "Ddv", "rt_fill_doubles($1, @1, $2)", MAY_WRITE},
    {"bytevector-length", "Bi", "(int64_t)@1", 0},
    {"bytevector-u8-ref", "Bii", "(int64_t)$1[$I]", MAY_TRAP | MAY_READ},
    {"bytevector-u8-set!", "Biiv", "$1[$I] = rt_byte($3, $L)", MAY_TRAP | MAY_WRITE},
    {"vector-length", "Ii", "(int64_t)@1", 0},
    {"vector-length", "Di", "(int64_t)@1", 0},
    {"vector-ref", "Iii", "$1[$I]", MAY_TRAP | MAY_READ},
    {"vector-ref", "Did", "$1[$I]", MAY_TRAP | MAY_READ},
    {"vector-ref table", "Iii", "(int64_t)$1[$I]", MAY_TRAP},
    {"vector-set!", "Iiiv", "$1[$I] = $3", MAY_TRAP | MAY_WRITE},
    {"vector-set!", "Didv", "$1[$I] = $3", MAY_TRAP | MAY_WRITE},
};

static const struct c_operation choice = {"if", "", "#1 ? #2 : #3", 0};
static const struct c_operation conjunction = {"and", "", "#1 && #2", 0};
static const struct c_operation disjunction = {"or", "", "#1 || #2", 0};
static const struct c_operation error_trap = {"error", "", "rt_trap(RINGTAIL_TRAP_ERROR, $L)",
                                              MAY_TRAP};

static const char *const synonyms[][2] = {
    {"truncate-quotient", "quotient"},
    {"truncate-remainder", "remainder"},
    {"floor-remainder", "modulo"},
    {"exact->inexact", "inexact"},
    {"inexact->exact", "exact"},
    {"equal?", "eqv?"},
    {"square", "*"},
};

/* The procedures that take any number of operands, and what they give for none. */
static const struct reduction {
  const char *name;
  bool has_identity;
  int identity;
} reductions[] = {
    {"+", true, 0},
    {"*", true, 1},
    {"-", false, 0},
    {"/", false, 0},
    {"min", false, 0},
    {"max", false, 0},
    {"bitwise-and", true, -1},
    {"bitwise-ior", true, 0},
    {"bitwise-xor", true, 0},
};

static bool is_named(const char *name, const char *expected) { return !strcmp(name, expected); }

static const char *canonical_name(const char *name) {
  for (size_t i = 0; i < COUNT_OF(synonyms); i++)
    if (is_named(name, synonyms[i][0])) return synonyms[i][1];
  return name;
}

void expect_operation(struct translator *t, const char *name, struct span span) {
  const char *canonical = canonical_name(name);
  for (size_t i = 0; i < COUNT_OF(operations); i++)
    if (is_named(canonical, operations[i].name)) return;
  if (name[0] == '%')
    REFUSE(t, span, NULL, "this form is outside the freestanding subset: it needs the run time");
  REFUSE(t, span,
         "write it as a helper, compute it in a top-level constant, or have the firmware supply it "
         "with declare-c",
         "%s is outside the freestanding subset, which has no heap and no run time", name);
}

static const struct c_operation *
find_operation(const char *name, struct c_expression *const *operands, size_t count) {
  for (const struct c_operation *row = operations; row < operations + COUNT_OF(operations); row++) {
    bool fits = is_named(name, row->name) && strlen(row->signature) == count + 1;
    for (size_t i = 0; i < count && fits; i++)
      fits = row->signature[i] == c_type_letter(operands[i]->type);
    if (fits) return row;
  }
  return NULL;
}

struct c_expression *make_operation(struct translator *t, const struct c_operation *row,
                                    enum c_type type, struct c_expression *const *operands,
                                    size_t count, struct span span) {
  struct c_expression *expression = new_expression(t, EXPRESSION_OPERATION, type, span);
  expression->operation = row;
  expression->behaviour = row->behaviour;
  set_operands(t, expression, operands, count);
  return expression;
}

static struct c_expression *apply_row(struct translator *t, const struct c_operation *row,
                                      struct c_expression *const *operands, size_t count,
                                      struct span span) {
  enum c_type type = C_NEVER;
  while (c_type_letter(type) != row->signature[count]) type++;
  if (row->behaviour & MAY_WRITE) note_array_written(t, operands[0]);
  if (is_named(row->text, "#1") && operands[0]->type == type) return operands[0];
  return make_operation(t, row, type, operands, count, span);
}

static bool is_known_between(const struct c_expression *expression, int64_t low, int64_t high) {
  const struct c_expression *literal = known_literal(expression);
  return literal && literal->type == C_INT && literal->integer >= low && literal->integer <= high;
}

static bool is_surely_a_double(const struct c_expression *integer) {
  const int64_t limit = (int64_t)1 << DBL_MANT_DIG;
  return is_known_between(integer, -limit, limit);
}

static struct c_expression *to_double(struct translator *t, struct c_expression *integer) {
  if (integer->kind == EXPRESSION_LITERAL)
    return real_literal(t, (double)integer->integer, integer->span);
  return apply_row(t, find_operation("inexact", &integer, 1), &integer, 1, integer->span);
}

/* An int beside a double becomes one, unless a row says otherwise and the difference can show. */
static void convert_mixed(struct translator *t, const char *name, struct c_expression **pair) {
  size_t i = pair[0]->type == C_DOUBLE;
  if (pair[i]->type != C_INT || pair[1 - i]->type != C_DOUBLE) return;
  bool is_zero_divisor = is_named(name, "/") && is_known_between(pair[i], 0, 0);
  if (find_operation(name, pair, 2) && (!is_surely_a_double(pair[i]) || is_zero_divisor)) return;
  if (find_operation(name, (struct c_expression *[]){pair[1 - i], pair[1 - i]}, 2))
    pair[i] = to_double(t, pair[i]);
}

/* Under a wrap, or a mask that is not negative, only the low 64 bits count, and they come out right
 * even if the rest overflows. This is what lets a hash or a random number generator be written. */
static void wrap_under_mask(struct translator *t, struct c_expression *expression) {
  if (expression->kind == EXPRESSION_VARIABLE && expression->variable->held)
    expression = expression->variable->held;
  if (expression->kind != EXPRESSION_OPERATION) return;
  const char *name = expression->operation->name;
  struct c_expression **operands = expression->operands;
  const struct c_operation *row =
      find_operation(arena_format(t->arena, "%s masked", name), operands, expression->count);
  if (is_named(name, "arithmetic-shift") && !is_known_between(operands[1], 0, 63)) return;
  if (!row && strncmp(name, "bitwise-", strlen("bitwise-")) != 0) return;
  if (row) expression->operation = row;
  for (uint32_t i = 0; i < expression->count; i++) wrap_under_mask(t, operands[i]);
}

/* A uint64 stays one if a row takes it, perhaps once the int beside it has become one too. A shift
 * to the left and a small mask are left to the ints, where they can wrap. */
static void convert_unsigned(struct translator *t, const char *name, struct c_expression **operands,
                             size_t count) {
  bool is_mask = is_named(name, "bitwise-and"), is_for_ints = false;
  if (count == 2 && is_named(name, "arithmetic-shift"))
    is_for_ints = is_known_between(operands[1], 0, 63);
  for (size_t i = 0; i < count && is_mask; i++)
    is_for_ints |= is_known_between(operands[i], 0, INT64_MAX);
  if (!is_for_ints && find_operation(name, operands, count)) return;
  for (size_t i = 0; i < count && count == 2 && !is_for_ints; i++) {
    struct c_expression *both[] = {operands[i], operands[i]};
    if (operands[i]->type != C_UINT64 || !find_operation(name, both, 2)) continue;
    if (operands[1 - i]->type != C_INT) break;
    operands[1 - i] = convert_integer(t, operands[1 - i], C_UINT64);
    if (is_mask) wrap_under_mask(t, operands[1 - i]);
    return;
  }
  for (size_t i = 0; i < count; i++) operands[i] = convert_integer(t, operands[i], C_INT);
}

/* Gives the name of the row that suits what is known of the operands, and may change them. */
static const char *specialise(struct translator *t, const char *name, struct c_expression **pair) {
  convert_mixed(t, name, pair);
  if (!find_operation(name, pair, 2)) return name;
  if (is_named(name, "bitwise-and"))
    for (size_t i = 0; i < 2; i++)
      if (is_known_between(pair[i], 0, INT64_MAX)) wrap_under_mask(t, pair[1 - i]);
  /* Compilers take 2 ^ 5 for an attempt at a power, but not 0x2 ^ 5. */
  if (is_named(name, "bitwise-xor") && pair[0]->kind == EXPRESSION_LITERAL)
    pair[0]->is_hexadecimal = true;
  if (is_named(name, "arithmetic-shift") && is_known_between(pair[1], -63, -1)) {
    pair[1] = integer_literal(t, C_INT, -known_literal(pair[1])->integer, pair[1]->span);
    return "arithmetic-shift right";
  }
  if (is_named(name, "vector-ref") && pair[0]->kind == EXPRESSION_CONSTANT &&
      pair[0]->type == C_INTS)
    return "vector-ref table";
  if (pair[0]->type == C_INT && is_known_between(pair[1], 1, INT64_MAX)) {
    if (is_named(name, "quotient")) return "quotient constant";
    if (is_named(name, "remainder")) return "remainder constant";
  }
  return name;
}

static noreturn void refuse_operands(struct translator *t, const char *name,
                                     struct c_expression *const *operands, size_t count,
                                     struct span span) {
  const char *given = count ? c_type_description(operands[0]->type) : "no arguments";
  for (size_t i = 1; i < count; i++)
    given = arena_format(t->arena, "%s%s%s", given, i + 1 < count ? ", " : " and ",
                         c_type_description(operands[i]->type));
  const char *hint = NULL;
  if (is_named(name, "/")) hint = "a ratio has no type in C: use quotient, or inexact";
  if (is_named(name, "eq?")) hint = "compare numbers with =";
  if (is_named(name, "vector-set!")) hint = "an array holds only ints or only doubles";
  REFUSE(t, span, hint, "%s: the freestanding subset does not define it for %s", name, given);
}

/* `name` is as the user wrote it. */
static struct c_expression *apply_fixed(struct translator *t, const char *name,
                                        struct c_expression **operands, size_t count,
                                        struct span span) {
  const char *chosen = canonical_name(name);
  convert_unsigned(t, chosen, operands, count);
  if (count == 1 && !strncmp(name, "wrap-", strlen("wrap-"))) wrap_under_mask(t, operands[0]);
  if (count == 2) chosen = specialise(t, chosen, operands);
  const struct c_operation *row = find_operation(chosen, operands, count);
  if (!row) refuse_operands(t, name, operands, count, span);
  return apply_row(t, row, operands, count, span);
}

static struct c_expression *apply_pair(struct translator *t, const char *name,
                                       struct c_expression *a, struct c_expression *b,
                                       struct span span) {
  return apply_fixed(t, name, (struct c_expression *[]){a, b}, 2, span);
}

static struct c_expression *reduce(struct translator *t, const struct reduction *reduction,
                                   struct c_expression **operands, size_t count, struct span span) {
  const char *name = reduction->name;
  if (count == 0 && reduction->has_identity)
    return integer_literal(t, C_INT, reduction->identity, span);
  if (count == 0 || (count == 1 && (is_named(name, "-") || is_named(name, "/"))))
    return apply_fixed(t, name, operands, count, span);
  struct c_expression *result = operands[0];
  if (count == 1 && !find_operation(name, (struct c_expression *[]){result, result}, 2))
    refuse_operands(t, name, operands, count, span);
  for (size_t i = 1; i < count; i++) result = apply_pair(t, name, result, operands[i], span);
  return result;
}

static struct c_expression *make_atom(struct translator *t, struct c_block *block,
                                      struct c_expression *expression) {
  bool is_atom = expression->kind != EXPRESSION_OPERATION && expression->kind != EXPRESSION_CALL;
  return is_atom ? expression : hold_value(t, block, "operand", expression);
}

static bool is_chain(const char *name) { return strpbrk(name, "<=>") && !strstr(name, "->"); }

struct c_expression *apply_operation(struct translator *t, struct c_block *block, const char *name,
                                     struct c_expression **operands, size_t count,
                                     struct span span) {
  for (size_t i = 0; i < COUNT_OF(reductions); i++)
    if (is_named(name, reductions[i].name)) return reduce(t, &reductions[i], operands, count, span);
  if (is_named(name, "square")) {
    if (count != 1) REFUSE(t, span, NULL, "square: expected 1 argument, got %zu", count);
    struct c_expression *atom = make_atom(t, block, operands[0]);
    return apply_pair(t, name, atom, atom, span);
  }
  if (count <= 2 || !is_chain(name)) return apply_fixed(t, name, operands, count, span);
  for (size_t i = 0; i < count; i++) operands[i] = make_atom(t, block, operands[i]);
  struct c_expression *result = apply_pair(t, name, operands[0], operands[1], span);
  for (size_t i = 2; i < count; i++)
    result = make_choice(t, result, apply_pair(t, name, operands[i - 1], operands[i], span),
                         integer_literal(t, C_BOOL, false, span));
  return result;
}

static bool is_truth(const struct c_expression *expression, bool truth) {
  return expression->kind == EXPRESSION_LITERAL && expression->type == C_BOOL &&
         expression->integer == truth;
}

struct c_expression *make_negation(struct translator *t, struct c_expression *test) {
  if (test->kind == EXPRESSION_OPERATION && is_named(test->operation->name, "not"))
    return test->operands[0];
  return apply_fixed(t, "not", &test, 1, test->span);
}

struct c_expression *make_choice(struct translator *t, struct c_expression *test,
                                 struct c_expression *then, struct c_expression *otherwise) {
  struct c_expression *operands[] = {test, then, otherwise};
  if (is_truth(otherwise, false))
    return make_operation(t, &conjunction, C_BOOL, operands, 2, test->span);
  if (!is_truth(then, true)) return make_operation(t, &choice, then->type, operands, 3, test->span);
  operands[1] = otherwise;
  return make_operation(t, &disjunction, C_BOOL, operands, 2, test->span);
}

struct c_expression *make_error_trap(struct translator *t, struct span span) {
  return make_operation(t, &error_trap, C_NEVER, NULL, 0, span);
}
