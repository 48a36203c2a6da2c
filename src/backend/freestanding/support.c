/* The small functions that translated code calls, as text. A file gets only those that it needs.
 *
 * None has undefined behaviour for any argument, or calls the C library. Where GNU C has a faster
 * way, RINGTAIL_PLAIN_C99 chooses the standard one all the same. */
#include "backend/freestanding/printer.h"

#define IF_GNU_C "#if defined(__GNUC__) && !defined(RINGTAIL_PLAIN_C99)\n"

#define CHECKED(name, built_in, operator, overflows)                                               \
  {                                                                                                \
    "rt_" name, "static inline int64_t rt_" name "(int64_t a, int64_t b, int line) {\n" IF_GNU_C   \
                "  int64_t result;\n"                                                              \
                "  if (__builtin_" built_in "_overflow(a, b, &result)) {\n"                        \
                "    rt_trap(RINGTAIL_TRAP_OVERFLOW, line);\n"                                     \
                "  }\n"                                                                            \
                "  return result;\n"                                                               \
                "#else\n"                                                                          \
                "  if (" overflows ") {\n"                                                         \
                "    rt_trap(RINGTAIL_TRAP_OVERFLOW, line);\n"                                     \
                "  }\n"                                                                            \
                "  return a "                                                                      \
                operator" b;\n"                                                                    \
                        "#endif\n"                                                                 \
                        "}\n"                                                                      \
  }
#define WRAPPING(name, operator)                                                                   \
  {                                                                                                \
    "rt_wrap_" name, "static inline int64_t rt_wrap_" name "(int64_t a, int64_t b) {\n"            \
                     "  return rt_signed((uint64_t)a "                                             \
                     operator" (uint64_t)b);\n"                                                    \
                             "}\n"                                                                 \
  }
#define GUARD(name, type, parameters, is_bad, kind)                                                \
  {                                                                                                \
    name, "static inline " type " " name "(" parameters ", int line) {\n"                          \
          "  if (" is_bad ") {\n"                                                                  \
          "    rt_trap(RINGTAIL_TRAP_" kind ", line);\n"                                           \
          "  }\n"                                                                                  \
          "  return (" type ")a;\n"                                                                \
          "}\n"                                                                                    \
  }
#define FUNCTION(type, name, parameters, body)                                                     \
  { name, "static inline " type " " name "(" parameters ") {\n" body "}\n" }
#define NARROW(name, type, low, high)                                                              \
  GUARD(name, type, "int64_t a", "a < " low " || a > " high, "BAD_VALUE")
#define FILL(name, type)                                                                           \
  FUNCTION("void", name, type " *items, size_t length, " type " item",                             \
           "  for (size_t i = 0; i < length; i++) {\n"                                             \
           "    items[i] = item;\n"                                                                \
           "  }\n")

/* Each calls only those above it. */
static const struct {
  const char *name, *text;
} support[] = {
    {"RT_INFINITY", "#define RT_INFINITY (1.0 / 0.0)\n"},
    {"RT_NAN", "#define RT_NAN (0.0 / 0.0)\n"},
    {"rt_trap",
     "/* No result would be right, so if the firmware's handler returns, this waits. */\n" IF_GNU_C
     "__attribute__((noreturn, cold))\n"
     "#endif\n"
     "static void rt_trap(int kind, int line) {\n"
     "  ringtail_trap(kind, line);\n"
     "  for (;;) {}\n"
     "}\n"},
    CHECKED("add", "add", "+", "b < 0 ? a < INT64_MIN - b : a > INT64_MAX - b"),
    CHECKED("subtract", "sub", "-", "b < 0 ? a > INT64_MAX + b : a < INT64_MIN + b"),
    CHECKED("multiply", "mul", "*",
            "a > 0 ? (b > 0 ? a > INT64_MAX / b : b < INT64_MIN / a)\n"
            "            : (b > 0 ? a < INT64_MIN / b : a != 0 && b < INT64_MAX / a)"),
    FUNCTION("int64_t", "rt_signed", "uint64_t bits",
             "  return bits <= INT64_MAX ? (int64_t)bits : -(int64_t)~bits - 1;\n"),
    FUNCTION("int64_t", "rt_extend", "int64_t a, int bits",
             "  int64_t sign = INT64_C(1) << (bits - 1);\n"
             "  return ((a & (2 * sign - 1)) ^ sign) - sign;\n"),
    WRAPPING("add", "+"),
    WRAPPING("subtract", "-"),
    WRAPPING("multiply", "*"),
    WRAPPING("shift", "<<"),
    /* The mask shows a compiler that a good index, plus one, cannot overflow. */
    GUARD("rt_index", "size_t", "int64_t a, size_t length", "(uint64_t)a >= (length & INT64_MAX)",
          "BAD_INDEX"),
    /* For an index that is never negative. */
    GUARD("rt_below", "size_t", "int64_t a, size_t length", "a >= (int64_t)length", "BAD_INDEX"),
    NARROW("rt_byte", "uint8_t", "0", "255"),
    NARROW("rt_int8", "int8_t", "INT8_MIN", "INT8_MAX"),
    NARROW("rt_uint16", "uint16_t", "0", "UINT16_MAX"),
    NARROW("rt_int16", "int16_t", "INT16_MIN", "INT16_MAX"),
    NARROW("rt_uint32", "uint32_t", "0", "UINT32_MAX"),
    NARROW("rt_int32", "int32_t", "INT32_MIN", "INT32_MAX"),
    /* The limits of these three are found without <limits.h>, whose names are not reserved here. */
    GUARD("rt_unsigned", "unsigned", "int64_t a", "a < 0 || (uint64_t)a > ~0u", "BAD_VALUE"),
    GUARD("rt_c_int", "int", "int64_t a", "(uint64_t)(a < 0 ? ~a : a) > ~0u / 2", "BAD_VALUE"),
    GUARD("rt_long", "long", "int64_t a", "(uint64_t)(a < 0 ? ~a : a) > ~0ul / 2", "BAD_VALUE"),
    GUARD("rt_uint64", "uint64_t", "int64_t a", "a < 0", "BAD_VALUE"),
    GUARD("rt_from_uint64", "int64_t", "uint64_t a", "a > INT64_MAX", "OVERFLOW"),
    GUARD("rt_unsigned_divisor", "uint64_t", "uint64_t a", "a == 0", "DIVISION_BY_ZERO"),
    FUNCTION("int", "rt_order", "uint64_t a, int64_t b",
             "  return b < 0 || a > (uint64_t)b ? 1 : a < (uint64_t)b ? -1 : 0;\n"),
    FUNCTION("uint64_t", "rt_unsigned_shift", "uint64_t a, int64_t count, int line",
             "  if (count <= 0 || a == 0) {\n"
             "    return count < -63 || a == 0 ? 0 : a >> -count;\n"
             "  }\n"
             "  if (count > 63 || a > (UINT64_MAX >> count)) {\n"
             "    rt_trap(RINGTAIL_TRAP_OVERFLOW, line);\n"
             "  }\n"
             "  return a << count;\n"),
    FILL("rt_fill_bytes", "uint8_t"),
    FILL("rt_fill_ints", "int64_t"),
    FILL("rt_fill_doubles", "double"),
    GUARD("rt_divisor", "int64_t", "int64_t a", "a == 0", "DIVISION_BY_ZERO"),
    GUARD("rt_character", "int64_t", "int64_t a",
          "a < 0 || a > 0x10FFFF || (a >= 0xD800 && a <= 0xDFFF)", "BAD_VALUE"),
    FUNCTION("int64_t", "rt_quotient", "int64_t a, int64_t b, int line",
             "  return b == -1 ? rt_subtract(0, a, line) : a / rt_divisor(b, line);\n"),
    FUNCTION("int64_t", "rt_remainder", "int64_t a, int64_t b, int line",
             "  return b == -1 ? 0 : a % rt_divisor(b, line);\n"),
    FUNCTION("int64_t", "rt_modulo", "int64_t a, int64_t b, int line",
             "  int64_t rest = rt_remainder(a, b, line);\n"
             "  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;\n"),
    FUNCTION("int64_t", "rt_floor_quotient", "int64_t a, int64_t b, int line",
             "  int64_t quotient = rt_quotient(a, b, line);\n"
             "  return quotient * b != a && (a < 0) != (b < 0) ? quotient - 1 : quotient;\n"),
    FUNCTION("int64_t", "rt_abs", "int64_t a, int line",
             "  return a < 0 ? rt_subtract(0, a, line) : a;\n"),
    FUNCTION("int64_t", "rt_min", "int64_t a, int64_t b", "  return b < a ? b : a;\n"),
    FUNCTION("int64_t", "rt_max", "int64_t a, int64_t b", "  return b > a ? b : a;\n"),
    FUNCTION("int64_t", "rt_shift_right", "int64_t a, int64_t count",
             "  return a < 0 ? ~(~a >> count) : a >> count;\n"),
    FUNCTION("int64_t", "rt_shift", "int64_t a, int64_t count, int line",
             "  if (count <= 0 || a == 0) {\n"
             "    return rt_shift_right(a, count < -63 || a == 0 ? 63 : -count);\n"
             "  }\n"
             "  if (count > 63 || (a < 0 ? ~a : a) > (INT64_MAX >> count)) {\n"
             "    rt_trap(RINGTAIL_TRAP_OVERFLOW, line);\n"
             "  }\n"
             "  return count == 63 ? INT64_MIN : a * (INT64_C(1) << count);\n"),
    FUNCTION("bool", "rt_is_nan", "double x", "  return x != x;\n"),
    FUNCTION("double", "rt_fabs", "double x",
             IF_GNU_C "  return __builtin_fabs(x);\n"
                      "#else\n"
                      "  return x <= 0.0 ? 0.0 - x : x;\n"
                      "#endif\n"),
    FUNCTION("double", "rt_fmin", "double x, double y",
             "  return y < x || rt_is_nan(y) ? y : x;\n"),
    FUNCTION("double", "rt_fmax", "double x, double y",
             "  return y > x || rt_is_nan(y) ? y : x;\n"),
    FUNCTION("double", "rt_truncate", "double x",
             "  if (!(rt_fabs(x) < 0x1p52)) {\n"
             "    return x;\n"
             "  }\n"
             "  return rt_fabs(x) < 1.0 ? x * 0.0 : (double)(int64_t)x;\n"),
    FUNCTION("double", "rt_floor", "double x",
             "  double whole = rt_truncate(x);\n"
             "  return whole > x ? whole - 1.0 : whole;\n"),
    FUNCTION("double", "rt_ceiling", "double x",
             "  double whole = rt_truncate(x);\n"
             "  return whole < x ? whole + 1.0 : whole;\n"),
    FUNCTION("double", "rt_round", "double x",
             "  double whole = rt_truncate(x), rest = rt_fabs(x - whole);\n"
             "  if (rest > 0.5 || (rest == 0.5 && (int64_t)whole % 2 != 0)) {\n"
             "    return x < 0.0 ? whole - 1.0 : whole + 1.0;\n"
             "  }\n"
             "  return whole;\n"),
    FUNCTION("int64_t", "rt_exact", "double x, int line",
             "  if (x < -0x1p63 || x >= 0x1p63) {\n"
             "    rt_trap(RINGTAIL_TRAP_OVERFLOW, line);\n"
             "  }\n"
             "  if (rt_is_nan(x) || (double)(int64_t)x != x) {\n"
             "    rt_trap(RINGTAIL_TRAP_BAD_VALUE, line);\n"
             "  }\n"
             "  return (int64_t)x;\n"),
    FUNCTION("double", "rt_compare", "int64_t a, double x",
             "  /* Has the sign of a - x, even where a is not a double. */\n"
             "  if ((double)a != x) {\n"
             "    return (double)a - x;\n"
             "  }\n"
             "  return x >= 0x1p63 ? -1.0 : (double)(a - (int64_t)x);\n"),
};

_Static_assert(COUNT_OF(support) <= 64, "each has a bit in c_printer.support");

void require_support(struct c_printer *p, const char *code) {
  for (size_t i = 0; i < COUNT_OF(support); i++) {
    const char *name = support[i].name;
    for (const char *at = code; !(p->support >> i & 1) && (at = strstr(at, name)); at++) {
      if (at[strlen(name)] == '_') continue; /* the start of a longer name */
      p->support |= (uint64_t)1 << i;
      require_support(p, support[i].text);
    }
  }
}

void put_support(struct c_printer *p) {
  for (size_t i = 0; i < COUNT_OF(support); i++) {
    if (!(p->support >> i & 1)) continue;
    put_text(p, "\n");
    put_text(p, support[i].text);
  }
}
