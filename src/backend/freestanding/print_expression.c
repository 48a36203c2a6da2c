/* Writes expressions as C.
 *
 * An operand that has an infix operator is always put in parentheses, so that nobody need recall a
 * precedence. A small int is a plain C constant; all that could overflow its narrower type goes
 * through a function that takes int64_t. */
#include "backend/freestanding/printer.h"
#include "builtins/number_text.h"
#include "runtime/object.h"

#include <inttypes.h>
#include <math.h>

enum { PLAIN_INT_LIMIT = 32767 }; /* fits the narrowest int that C allows */

static const char *integer_text(struct c_printer *p, int64_t n, bool is_hexadecimal) {
  if (n == INT64_MIN) return "INT64_MIN";
  int64_t magnitude = n < 0 ? -n : n;
  const char *digits =
      is_hexadecimal ? FORMAT(p, "0x%" PRIX64, magnitude) : FORMAT(p, "%" PRId64, magnitude);
  if (magnitude > PLAIN_INT_LIMIT) digits = FORMAT(p, "INT64_C(%s)", digits);
  return n < 0 ? FORMAT(p, "-%s", digits) : digits;
}

static const char *real_text(struct c_printer *p, double real) {
  if (isfinite(real))
    return FORMAT(p, "%s", number_format(p->t->rt, make_flonum(p->t->rt, real), 10, NULL));
  const char *text = isnan(real) ? "RT_NAN" : real < 0 ? "-RT_INFINITY" : "RT_INFINITY";
  require_support(p, text);
  return text;
}

static const char *literal_text(struct c_printer *p, const struct c_expression *literal) {
  int64_t n = literal->integer;
  if (literal->type == C_DOUBLE) return real_text(p, literal->real);
  if (literal->type == C_UINT64)
    return n < 0 || literal->is_hexadecimal ? FORMAT(p, "UINT64_C(0x%" PRIX64 ")", (uint64_t)n)
                                            : FORMAT(p, "UINT64_C(%" PRId64 ")", n);
  if (literal->type == C_BOOL) return n ? "true" : "false";
  if (literal->type == C_CHAR && n >= ' ' && n <= '~' && !strchr("\\'()[] ", (int)n))
    return FORMAT(p, "'%c'", (int)n);
  return integer_text(p, n, literal->is_hexadecimal);
}

const char *length_text(struct c_printer *p, const struct c_expression *array) {
  if (array->kind == EXPRESSION_STORAGE) return FORMAT(p, "%zu", array->storage->count);
  return array->kind == EXPRESSION_CONSTANT ? FORMAT(p, "%zu", array->constant->count)
                                            : array->variable->length_name;
}

const char *list_text(struct c_printer *p, const char *list, const char *item) {
  return *list ? FORMAT(p, "%s, %s", list, item) : item;
}

/* Whether the text of a row starts with a prefix operator or has an infix one. */
static bool has_operator(const char *text) {
  int depth = 0;
  for (const char *at = text; *at; at++) {
    depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    if (!depth && strchr(" !~-", *at)) return true;
  }
  return false;
}

/* a && b && c and a ^ b ^ c need no parentheses. */
static bool continues_chain(const struct c_expression *outer, const struct c_expression *inner) {
  return inner->operation == outer->operation && strpbrk(outer->operation->text, "&|^");
}

static const char *operand_text(struct c_printer *p, const struct c_expression *outer,
                                const struct c_expression *operand) {
  const char *text = expression_text(p, operand);
  bool is_compound =
      operand->kind == EXPRESSION_OPERATION
          ? has_operator(operand->operation->text) && !continues_chain(outer, operand)
          : text[0] == '-' && outer->count == 1;
  return is_compound ? FORMAT(p, "(%s)", text) : text;
}

static const char *fill_pattern(struct c_printer *p, const struct c_expression *expression,
                                const char *pattern) {
  const char *text = "";
  require_support(p, pattern);
  for (;;) {
    size_t plain = strcspn(pattern, "$#@");
    if (!pattern[plain]) return FORMAT(p, "%s%s", text, pattern);
    char how = pattern[plain], which = pattern[plain + 1];
    const char *part;
    if (which == 'L') {
      part = FORMAT(p, "%u", line_number(p, expression->span));
    } else if (which == 'I') {
      part = fill_pattern(p, expression,
                          is_never_negative(expression->operands[1]) ? "rt_below($2, @1, $L)"
                                                                     : "rt_index($2, @1, $L)");
    } else {
      const struct c_expression *operand = expression->operands[which - '1'];
      part = how == '@'   ? length_text(p, operand)
             : how == '#' ? operand_text(p, expression, operand)
                          : expression_text(p, operand);
    }
    text = FORMAT(p, "%s%.*s%s", text, (int)plain, pattern, part);
    pattern += plain + 2;
  }
}

static const char *call_text(struct c_printer *p, const struct c_expression *call) {
  const char *arguments = "";
  for (uint32_t i = 0; i < call->count; i++) {
    const struct c_expression *argument = call->operands[i];
    arguments = list_text(p, arguments, expression_text(p, argument));
    if (is_array(argument->type)) arguments = list_text(p, arguments, length_text(p, argument));
  }
  return FORMAT(p, "%s(%s)", call->function->name, arguments);
}

const char *expression_text(struct c_printer *p, const struct c_expression *expression) {
  switch (expression->kind) {
  case EXPRESSION_LITERAL: return literal_text(p, expression);
  case EXPRESSION_VARIABLE:
    return FORMAT(p, "%s%s", expression->variable->is_pointer ? "*" : "",
                  expression->variable->name);
  case EXPRESSION_ADDRESS:
    return FORMAT(p, "%s%s", expression->variable->is_pointer ? "" : "&",
                  expression->variable->name);
  case EXPRESSION_CONSTANT: return expression->constant->name;
  case EXPRESSION_STORAGE: return expression->storage->text;
  case EXPRESSION_OPERATION: return fill_pattern(p, expression, expression->operation->text);
  case EXPRESSION_CALL: return call_text(p, expression);
  case EXPRESSION_PROCEDURE:
  case EXPRESSION_NOTHING: break; /* these are never operands */
  }
  return "";
}
