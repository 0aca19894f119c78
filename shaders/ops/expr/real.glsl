// The long functions of expressions for doubles, beside those that other kernels share.
#include "real_floats.glsl"

// Unlike rn_two_to, this cannot become a constant whose last bit NVIDIA's compiler may change.
double rn_exact_two_to(int power) { return rn_from_words(uint(power + 1023) << 20, 0u); }

// A finite, nonzero x is 2^exponent times the result, whose size is from a half to just under 1.
// Any other x is returned as it is.
double rn_split_double(double x, out int exponent) {
    exponent = 0;
    if (!rn_is_finite(x) || rn_has_no_digits(x)) return x;
    bool tiny = (unpackDouble2x32(x).y & 0x7ff00000u) == 0u;
    uvec2 words = unpackDouble2x32(tiny ? x * rn_exact_two_to(54) : x);
    exponent = int(words.y >> 20 & 0x7ffu) - (tiny ? 1076 : 1022);
    return packDouble2x32(uvec2(words.x, (words.y & 0x800fffffu) | 0x3fe00000u));
}
double rn_frexp_fraction(double x) {
    int exponent;
    return rn_split_double(x, exponent);
}
int rn_frexp_exponent(double x) {
    int exponent;
    rn_split_double(x, exponent);
    return exponent;
}

// x * 2^power. Only the last product can be subnormal, so the result is rounded once.
double rn_scale(double x, int power) {
    int exponent;
    double fraction = rn_split_double(x, exponent);
    power = clamp(exponent + clamp(power, -4096, 4096), -1100, 1100);
    precise double result =
        (fraction * rn_exact_two_to(power >> 1)) * rn_exact_two_to(power - (power >> 1));
    return result;
}

double rn_nextafter(double a, double b) {
    if (is_nan(a) || is_nan(b)) return rn_not_a_number();
    if (a == b) return b;
    if (a == 0.0lf) return packDouble2x32(uvec2(1, unpackDouble2x32(b).y & 0x80000000u));
    uvec2 words = unpackDouble2x32(a);
    bool grows = (a < b) != rn_signbit(a);
    return packDouble2x32(grows ? words + uvec2(1, words.x == ~0u) : words - uvec2(1, words.x == 0u));
}

// The exact remainder with the sign of a. Multiples of b are subtracted 25 bits at a time, so that
// their products with the halves of a double are exact.
double rn_fmod(double a, double b) {
    if (!rn_is_finite(a) || is_nan(b) || b == 0.0lf) return rn_not_a_number();
    double rest = abs(a);
    double unit = abs(b);
    int unit_exponent = rn_frexp_exponent(unit);
    for (int turn = 0; turn < 100 && rest >= unit; ++turn) {
        int gap = rn_frexp_exponent(rest) - unit_exponent;
        double chunk = gap > 25 ? rn_scale(unit, gap - 25) : unit;
        double count = floor(rn_quotient(rest, chunk));
        dvec2 halves = rn_halves_of(chunk);
        precise double left = (rest - count * halves.x) - count * halves.y;
        rest = left < 0.0lf ? left + chunk : left;
    }
    return rn_copysign(rest, a);
}
double rn_remainder(double a, double b) {
    double rest = rn_fmod(a, b);
    if (is_nan(rest)) return rest;
    return rest == 0.0lf ? rn_copysign(rest, b) : (rest < 0.0lf) != (b < 0.0lf) ? rest + b : rest;
}
double rn_floor_divide(double a, double b) {
    bool by_zero = !is_nonzero(b);
    double rest = by_zero ? 0.0lf : rn_fmod(a, b);
    if (is_nan(rest)) return rest;
    precise double quotient = rn_quotient(a - rest, b);
    if (by_zero) return quotient;
    if (rest != 0.0lf && (rest < 0.0lf) != (b < 0.0lf)) quotient -= 1.0lf;
    // The quotient is whole but for rounding. NumPy takes a half down.
    precise double whole = floor(quotient);
    if (rn_is_finite(whole) && quotient - whole > 0.5lf) whole += 1.0lf;
    return rn_with_sign(whole, rn_signbit(a) != rn_signbit(b));
}

// Small whole and half powers take a few products and a root, a tenth of the general cost. In the
// range that they are used for, no product overflows or is subnormal.
double rn_quick_power(double x, double y) {
    double count = abs(y);
    double whole = floor(count);
    bool is_small = !is_nan(x) && !is_nan(y) && count <= 8.0lf && abs(x) > 1e-30lf && abs(x) < 1e30lf;
    if (!is_small || (count != whole && count != whole + 0.5lf)) return rn_power(x, y);
    precise double result = rn_whole_power(x, whole);
    if (count != whole) result *= rn_sqrt(x);
    if (y < 0.0lf) result = rn_quotient(1.0lf, result);
    return result;
}

// A power of two that brings numbers of about this size to where their squares are ordinary.
int rn_squaring_power(double size) { return size > 1e150lf ? -600 : size < 1e-150lf ? 600 : 0; }

double rn_hypot(double a, double b) {
    if (rn_isinf(a) || rn_isinf(b)) return rn_infinity();
    int power = rn_squaring_power(max(abs(a), abs(b)));
    precise dvec2 sides = dvec2(a, b) * rn_exact_two_to(power);
    precise double result = rn_sqrt(sides.x * sides.x + sides.y * sides.y) * rn_exact_two_to(-power);
    return result;
}

// Newton's method from a float's estimate. The last step has an exact residual, so cubes are exact.
double rn_cbrt(double x) {
    if (!rn_is_finite(x) || rn_has_no_digits(x)) return x;
    int exponent;
    double fraction = rn_split_double(abs(x), exponent);
    int third = (exponent + 1200) / 3 - 400;
    double cube = fraction * rn_exact_two_to(exponent - 3 * third);
    float estimate = exp2(log2(float(cube)) * 0.333333333);
    double slope = double(1.0 / (3.0 * estimate * estimate));
    precise double root = double(estimate);
    root -= (root * root * root - cube) * slope;
    root -= (root * root * root - cube) * slope;
    dvec2 square = rn_exact_product(root, root);
    dvec2 back = rn_exact_product(square.x, root);
    root -= ((back.x - cube) + (back.y + square.y * root)) * slope;
    return rn_copysign(root * rn_exact_two_to(third), x);
}

// Equal arguments are taken apart, since the difference of two infinities is a NaN.
double rn_logaddexp(double a, double b) {
    if (is_nan(a) || is_nan(b)) return rn_not_a_number();
    return max(a, b) + rn_log1p(a == b ? 1.0lf : rn_exp(-abs(a - b)));
}
double rn_logaddexp2(double a, double b) {
    if (is_nan(a) || is_nan(b)) return rn_not_a_number();
    return max(a, b) + (a == b ? 1.0lf : rn_log1p(rn_exp2(-abs(a - b))) * 1.4426950408889634lf);
}
