/* The procedures of (scheme inexact) and (scheme complex), and expt.
 *
 * The result is real wherever it can be, and exact at the one exact argument where it is rational,
 * as in (exp 0). C picks the side of a branch cut by the sign of a zero. A part that is an exact
 * zero has no sign, so it is given the one that agrees with the report's formulas. */
#include "builtins/number/tower.h"

#include <complex.h>

typedef double real_function(double);
typedef double _Complex complex_function(double _Complex);

static value evaluate(instance *rt, value z, real_function *on_real, complex_function *on_complex) {
  if (is_complex(z)) return complex_from_c(rt, on_complex(number_to_c(rt, z)));
  return make_flonum(rt, on_real(real_to_double(rt, z)));
}

value number_exp(instance *rt, value z) { return same(z, ZERO) ? ONE : evaluate(rt, z, exp, cexp); }
static value sine(instance *rt, value z) { return same(z, ZERO) ? z : evaluate(rt, z, sin, csin); }
static value cosine(instance *rt, value z) {
  return same(z, ZERO) ? ONE : evaluate(rt, z, cos, ccos);
}
static value tangent(instance *rt, value z) {
  return same(z, ZERO) ? z : evaluate(rt, z, tan, ctan);
}

/* For asin and acos, whose cuts are the reals beyond -1 and 1. */
static value evaluate_arc(instance *rt, value z, real_function *on_real,
                          complex_function *on_complex) {
  /* Far out, doubling the argument only adds log 2 to the size of the imaginary part. */
  enum { FAR_EXPONENT = 100 };
  int64_t doublings = binary_scale(rt, expect_number(rt, z)) - FAR_EXPONENT;
  if (doublings > 0) {
    double _Complex near =
        number_to_c(rt, evaluate_arc(rt, scale_down(rt, z, doublings), on_real, on_complex));
    return make_inexact_complex(rt, creal(near),
                                cimag(near) + copysign((double)doublings * M_LN2, cimag(near)));
  }
  double x = is_complex(z) ? 0 : real_to_double(rt, z);
  if (fabs(x) > 1) z = make_inexact_complex(rt, x, copysign(0, -x));
  return evaluate(rt, z, on_real, on_complex);
}

static value arcsine(instance *rt, value z) {
  return same(z, ZERO) ? z : evaluate_arc(rt, z, asin, casin);
}
static value arccosine(instance *rt, value z) {
  return same(z, ONE) ? ZERO : evaluate_arc(rt, z, acos, cacos);
}

/* The angle of the point (x, y). */
static value angle_of_point(instance *rt, value y, value x) {
  if (same(x, ZERO) && same(y, ZERO))
    raise_error(rt, CONDITION_ERROR, NULL_VALUE, "the angle of an exact zero is undefined");
  if (same(y, ZERO) && !is_flonum(x) && rational_sign(x) > 0) return ZERO;
  double rise = real_to_double(rt, y), run = real_to_double(rt, x);
  if (same(x, ZERO) && rise == 0) return make_flonum(rt, copysign(M_PI_2, rise));
  if (real_is_out_of_range(y, rise) || real_is_out_of_range(x, run)) {
    value scale = real_abs(rt, real_is_out_of_range(y, rise) ? y : x);
    rise = real_to_double(rt, number_divide(rt, y, scale));
    run = real_to_double(rt, number_divide(rt, x, scale));
  }
  return make_flonum(rt, atan2(rise, run));
}

static value arctangent(instance *rt, value z, value x) {
  if (!is_absent(x)) {
    expect_real(rt, z);
    return angle_of_point(rt, z, expect_real(rt, x));
  }
  if (same(z, ZERO)) return z;
  if (same(number_real_part(z), ZERO)) {
    value height = number_imaginary_part(z);
    if (same(real_abs(rt, height), ONE))
      raise_error(rt, CONDITION_ERROR, list1(rt, z), "undefined for");
    double y = real_to_double(rt, height);
    z = make_inexact_complex(rt, y < -1 ? -0.0 : 0.0, y);
  }
  return evaluate(rt, z, atan, catan);
}

/* -0.0 lies on the negative axis, and a NaN nowhere. */
static bool is_on_negative_axis(value x) {
  if (!is_flonum(x)) return rational_sign(x) < 0;
  return signbit(flonum_value(x)) && !isnan(flonum_value(x));
}

static value angle(instance *rt, value z) {
  if (is_complex(expect_number(rt, z)))
    return angle_of_point(rt, number_imaginary_part(z), number_real_part(z));
  if (is_flonum(z)) return make_flonum(rt, atan2(0, flonum_value(z)));
  return is_on_negative_axis(z) ? make_flonum(rt, M_PI) : ZERO;
}

value number_log(instance *rt, value z) {
  if (same(z, ONE)) return ZERO;
  value real = make_flonum(rt, number_log_magnitude(rt, z));
  if (!is_complex(z) && !is_on_negative_axis(z)) return real;
  return make_rectangular(rt, real, angle(rt, z));
}

/* A quotient of logarithms would make (log 1000 10) fall short of 3. */
double double_log_in_base(double x, double base) {
  return base == 2 ? log2(x) : base == 10 ? log10(x) : log(x) / log(base);
}

static value logarithm(instance *rt, value z, value base) {
  expect_number(rt, z);
  if (is_absent(base)) return number_log(rt, z);
  expect_number(rt, base);
  if (!is_complex(z) && (is_fixnum(base) || is_flonum(base))) {
    double x = real_to_double(rt, z), radix = real_to_double(rt, base);
    if (x > 0 && isnormal(x) && radix > 1) return make_flonum(rt, double_log_in_base(x, radix));
  }
  return number_divide(rt, number_log(rt, z), number_to_inexact(rt, number_log(rt, base)));
}

static value logarithm_r6rs(instance *rt, value z, value base) {
  if (same(z, ZERO) || same(base, ZERO))
    raise_expected(rt, "a number other than an exact zero", ZERO);
  return logarithm(rt, z, base);
}

value make_polar(instance *rt, value magnitude, value angle) {
  expect_real(rt, magnitude);
  expect_real(rt, angle);
  if (same(angle, ZERO) || same(magnitude, ZERO)) return magnitude;
  double radius = real_to_double(rt, magnitude), turn = real_to_double(rt, angle);
  return make_inexact_complex(rt, radius * cos(turn), radius * sin(turn));
}

static value rectangular(instance *rt, value real, value imaginary) {
  expect_real(rt, real);
  return make_rectangular(rt, real, expect_real(rt, imaginary));
}

static value real_part(instance *rt, value z) { return number_real_part(expect_number(rt, z)); }
static value imaginary_part(instance *rt, value z) {
  return number_imaginary_part(expect_number(rt, z));
}
static value magnitude(instance *rt, value z) { return number_magnitude(rt, expect_number(rt, z)); }
static value square_root(instance *rt, value z) { return number_sqrt(rt, expect_number(rt, z)); }

static value power(instance *rt, value base, value exponent) {
  expect_number(rt, base);
  return number_power(rt, base, expect_number(rt, exponent));
}

/* Whether a part of `z` is a flonum of that class of fpclassify. */
static bool has_part(instance *rt, value z, int class) {
  if (number_is_exact(expect_number(rt, z))) return false;
  double _Complex parts = number_to_c(rt, z);
  return fpclassify(creal(parts)) == class || fpclassify(cimag(parts)) == class;
}

static value nan_p(instance *rt, value z) { return make_boolean(has_part(rt, z, FP_NAN)); }
static value infinite_p(instance *rt, value z) {
  return make_boolean(has_part(rt, z, FP_INFINITE));
}
static value finite_p(instance *rt, value z) {
  return make_boolean(!has_part(rt, z, FP_NAN) && !has_part(rt, z, FP_INFINITE));
}

const struct primitive inexact_primitives[] = {
    {"finite?", LEAF(finite_p), {T_ANY}, T_BOOLEAN, P_INSPECT},
    {"infinite?", LEAF(infinite_p), {T_ANY}, T_BOOLEAN, P_INSPECT},
    {"nan?", LEAF(nan_p), {T_ANY}, T_BOOLEAN, P_INSPECT},
    {"exp", LEAF(number_exp), {T_ANY}, T_TRANSCENDENTAL, P_FOLDABLE},
    {"log", LEAF(logarithm), {T_ANY, T_OPERAND}, T_TRANSCENDENTAL, P_FOLDABLE},
    {"%log", LEAF(logarithm_r6rs), {T_ANY, T_OPERAND}, T_TRANSCENDENTAL, P_FOLDABLE},
    {"sin", LEAF(sine), {T_ANY}, T_TRANSCENDENTAL, P_FOLDABLE},
    {"cos", LEAF(cosine), {T_ANY}, T_TRANSCENDENTAL, P_FOLDABLE},
    {"tan", LEAF(tangent), {T_ANY}, T_TRANSCENDENTAL, P_FOLDABLE},
    {"asin", LEAF(arcsine), {T_ANY}, T_TRANSCENDENTAL, P_FOLDABLE},
    {"acos", LEAF(arccosine), {T_ANY}, T_TRANSCENDENTAL, P_FOLDABLE},
    {"atan", LEAF(arctangent), {T_ANY, T_OPERAND}, T_TRANSCENDENTAL, P_FOLDABLE},
    {"sqrt", LEAF(square_root), {T_ANY}, T_NUMBER, P_FOLDABLE},
    {"expt", LEAF(power), {T_ANY, T_ANY}, T_NUMBER, P_FOLDABLE},
    {"make-rectangular", LEAF(rectangular), {T_ANY, T_ANY}, T_NUMBER, P_FOLDABLE | P_MAKES_COMPLEX},
    {"make-polar", LEAF(make_polar), {T_ANY, T_ANY}, T_NUMBER, P_FOLDABLE | P_MAKES_COMPLEX},
    {"real-part", LEAF(real_part), {T_ANY}, T_REAL, P_INSPECT},
    {"imag-part", LEAF(imaginary_part), {T_ANY}, T_REAL, P_INSPECT},
    {"magnitude", LEAF(magnitude), {T_ANY}, T_REAL, P_FOLDABLE},
    {"angle", LEAF(angle), {T_ANY}, T_FIXNUM | T_FLONUM, P_FOLDABLE},
    {0},
};
