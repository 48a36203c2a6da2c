/* Numbers to text, in a form that reads back as the same number.
 *
 * In radix 10 a flonum has the fewest digits that will do, and always a point, as the report asks:
 * 100.0, 0.001, 1.0e+21, 1.5e-7. No other radix has a point, so there it is written as a fraction
 * after #i. Each writer takes a place in a buffer that is large enough, and gives the next one. */
#include "builtins/number/limbs.h"
#include "builtins/number/shortest.h"
#include "builtins/number/tower.h"
#include "builtins/number_text.h"

enum {
  /* A flonum from 10^LEAST_PLAIN_EXPONENT up to, but not including, 10^EXPONENT_NEEDED is written
   * without an exponent. */
  LEAST_PLAIN_EXPONENT = -6,
  EXPONENT_NEEDED = 21,
  DECIMAL_TEXT_SIZE = 32,
  /* The numerator and denominator of any double in binary, with a sign and a slash. */
  FRACTION_TEXT_SIZE = 2 * DBL_MANT_DIG - DBL_MIN_EXP + 4 * LIMB_BITS,
};

static const char digit_names[RADIX_LIMIT + 1] = "0123456789abcdefghijklmnopqrstuvwxyz";

static char *write_bytes(char *out, const char *bytes, size_t count) {
  memcpy(out, bytes, count);
  return out + count;
}

static char *write_text(char *out, const char *text) {
  return write_bytes(out, text, strlen(text));
}

static char *write_zeros(char *out, int count) {
  memset(out, '0', (size_t)count);
  return out + count;
}

static char *write_word(char *out, uint64_t word, unsigned radix) {
  char buffer[LIMB_BITS], *end = buffer + sizeof buffer, *start = end;
  /* Division by a constant is several times faster. */
  if (radix == 10) {
    for (; word >= 10; word /= 10) *--start = (char)('0' + word % 10);
  } else {
    for (; word >= radix; word /= radix) *--start = digit_names[word % radix];
  }
  *--start = digit_names[word];
  return write_bytes(out, start, (size_t)(end - start));
}

/* mpn_get_str wants room for the largest number of as many limbs, and one digit more. */
static size_t integer_text_size(value n, int radix) {
  if (is_fixnum(n)) return LIMB_BITS;
  return (size_t)((double)magnitude_of(as_bignum(n)->size) * LIMB_BITS / log2(radix)) + 4;
}

static char *write_integer(instance *rt, char *out, value n, int radix) {
  struct view x;
  view_integer(&x, n);
  if (x.negative) *out++ = '-';
  if (x.size <= 1) return write_word(out, x.limbs[0], (unsigned)radix);

  /* mpn_get_str destroys its input, gives digits as small numbers, and may pad them with zeros. */
  struct arena_mark mark = arena_mark(&rt->scratch);
  mp_limb_t *copy = NEW_ARRAY(&rt->scratch, mp_limb_t, (size_t)x.size + 1);
  mpn_copyi(copy, x.limbs, x.size);
  gmp_reserve(rt, x.size);
  unsigned char *digit = (unsigned char *)out,
                *end = digit + mpn_get_str(digit, radix, copy, x.size);
  arena_release(&rt->scratch, mark);
  while (*digit == 0) digit++;
  while (digit < end) *out++ = digit_names[*digit++];
  return out;
}

static char *write_rational(instance *rt, char *out, value q, int radix) {
  out = write_integer(rt, out, rational_numerator(q), radix);
  if (!is_ratio(q)) return out;
  *out++ = '/';
  return write_integer(rt, out, rational_denominator(q), radix);
}

/* Puts a point after the first `whole` of the digits, and zeros wherever a place is empty. */
static char *write_with_point(char *out, const char *digits, int count, int whole) {
  if (whole <= 0) return write_bytes(write_zeros(write_text(out, "0."), -whole), digits, count);
  if (whole >= count)
    return write_text(write_zeros(write_bytes(out, digits, count), whole - count), ".0");
  out = write_text(write_bytes(out, digits, whole), ".");
  return write_bytes(out, digits + whole, count - whole);
}

static char *write_decimal(char *out, double magnitude) {
  if (magnitude == 0) return write_text(out, "0.0");
  struct decimal decimal = shortest_decimal(magnitude);
  char digits[DECIMAL_TEXT_SIZE];
  int count = (int)(write_word(digits, decimal.digits, 10) - digits);
  int exponent = decimal.exponent + count - 1;
  if (exponent >= LEAST_PLAIN_EXPONENT && exponent < EXPONENT_NEEDED)
    return write_with_point(out, digits, count, exponent + 1);
  out = write_text(write_with_point(out, digits, count, 1), exponent < 0 ? "e-" : "e+");
  return write_word(out, magnitude_of(exponent), 10);
}

static size_t real_text_size(value x, int radix) {
  if (is_flonum(x)) return radix == 10 ? DECIMAL_TEXT_SIZE : FRACTION_TEXT_SIZE;
  size_t size = integer_text_size(rational_numerator(x), radix);
  return is_ratio(x) ? size + integer_text_size(rational_denominator(x), radix) : size;
}

static char *write_real(instance *rt, char *out, value x, int radix) {
  if (!is_flonum(x)) return write_rational(rt, out, x, radix);
  double number = flonum_value(x);
  if (isnan(number)) return write_text(out, "+nan.0");
  if (isinf(number)) return write_text(out, number > 0 ? "+inf.0" : "-inf.0");
  if (signbit(number)) *out++ = '-';
  if (radix == 10) return write_decimal(out, fabs(number));
  return write_rational(rt, out, double_to_rational(rt, fabs(number)), radix);
}

static char *write_complex(instance *rt, char *out, value z, int radix) {
  value real = number_real_part(z), imaginary = number_imaginary_part(z);
  if (!same(real, ZERO)) out = write_real(rt, out, real, radix);
  if (same(imaginary, ONE)) return write_text(out, "+i");
  if (same(imaginary, make_fixnum(-1))) return write_text(out, "-i");
  bool has_sign = is_flonum(imaginary)
                      ? signbit(flonum_value(imaginary)) || !real_is_finite(imaginary)
                      : rational_sign(imaginary) < 0;
  if (!has_sign) *out++ = '+';
  return write_text(write_real(rt, out, imaginary, radix), "i");
}

const char *number_format(instance *rt, value number, int radix, size_t *length) {
  size_t size = sizeof "#i+i" + real_text_size(number_real_part(number), radix);
  if (is_complex(number)) size += real_text_size(number_imaginary_part(number), radix);
  if (size > UNCHECKED_LIMBS * sizeof(mp_limb_t)) heap_require(rt, size, 1);
  char *text = arena_allocate(&rt->scratch, size), *out = text;
  if (radix != 10 && !number_is_exact(number) && (is_complex(number) || real_is_finite(number)))
    out = write_text(out, "#i");
  out = (is_complex(number) ? write_complex : write_real)(rt, out, number, radix);
  *out = '\0';
  if (length) *length = (size_t)(out - text);
  return text;
}
