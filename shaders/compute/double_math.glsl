// C's functions for doubles, to a few ulp and with its special cases. GLSL has none of them. Each
// is a Taylor series after a reduction of the argument. None relies on fma being fused. It is written
// out where `precise` would otherwise split each term into two instructions.
#include "doubles.glsl"
#include "exact_double.glsl"
#include "words.glsl"

bool rn_is_negative(double x) { return unpackDouble2x32(x).y >= 0x80000000u; }
double rn_with_sign(double x, bool negative) {
    uvec2 words = unpackDouble2x32(x);
    return packDouble2x32(uvec2(words.x, (words.y & 0x7fffffffu) | (negative ? 0x80000000u : 0u)));
}
// NVIDIA's compiler may replace x by +0 where `x == 0` holds, which loses the sign of -0.
bool rn_has_no_digits(double x) {
    uvec2 words = unpackDouble2x32(x);
    return (words.x | words.y << 1) == 0u;
}
double rn_two_to(int power) { return packDouble2x32(uvec2(0, (power + 1023) << 20)); }

// Constants are split into a head and a tail. A head has so few bits that multiplying it by a range
// reduction's integer is exact.
double rn_ln2_head() { return rn_from_words(0x3fe62e42u, 0xfee00000u); }
const double rn_ln2_tail = 1.9082149292705877e-10lf;
double rn_half_pi() { return rn_from_words(0x3ff921fbu, 0x54442d18u); }
double rn_half_pi_head() { return rn_from_words(0x3ff921fbu, 0x54400000u); }
double rn_half_pi_middle() { return rn_from_words(0x3dd0b461u, 0x1a600000u); }
const double rn_half_pi_tail = 2.0222662487959506e-21lf;

// These return the rounded result and its rounding error (Knuth's sum and Dekker's product).
dvec2 rn_exact_sum(double a, double b) {
    precise double sum = a + b;
    precise double from_b = sum - a;
    precise double lost = (a - (sum - from_b)) + (b - from_b);
    return dvec2(sum, lost);
}
dvec2 rn_halves_of(double x) {
    uvec2 words = unpackDouble2x32(x);
    double high = packDouble2x32(uvec2(words.x & 0xf8000000u, words.y));
    precise double low = x - high;
    return dvec2(high, low);
}
dvec2 rn_exact_product(double a, double b) {
    dvec2 p = rn_halves_of(a);
    dvec2 q = rn_halves_of(b);
    precise double product = a * b;
    precise double lost = (((p.x * q.x - product) + p.x * q.y) + p.y * q.x) + p.y * q.y;
    return dvec2(product, lost);
}

// Continues Horner's scheme from `sum` with the first `count` of twelve coefficients.
#ifdef RN_SHORT_CODE
// Each emulated operation is long, so a loop compiles far faster than a copy for each term. rn_zero
// keeps it from being unrolled.
double rn_series(double sum, double x, int count, dvec4 a, dvec4 b, dvec4 c) {
    for (int term = 0; term < (count | int(rn_zero)); ++term) {
        sum = fma(sum, x, a.x);
        a = dvec4(a.yzw, b.x);
        b = dvec4(b.yzw, c.x);
        c = c.yzww;
    }
    return sum;
}
#else
double rn_four_terms(double sum, double x, int count, dvec4 terms) {
    sum = count > 0 ? fma(sum, x, terms.x) : sum;
    sum = count > 1 ? fma(sum, x, terms.y) : sum;
    sum = count > 2 ? fma(sum, x, terms.z) : sum;
    return count > 3 ? fma(sum, x, terms.w) : sum;
}
double rn_series(double sum, double x, int count, dvec4 a, dvec4 b, dvec4 c) {
    sum = rn_four_terms(rn_four_terms(sum, x, count, a), x, count - 4, b);
    return rn_four_terms(sum, x, count - 8, c);
}
#endif

double rn_sqrt(double x) {
    if (rn_is_nan(x) || x < 0.0lf) return rn_not_a_number();
    return rn_has_no_digits(x) || !rn_is_finite(x) ? x : rn_root(x);
}

// e^(x + extra) is 2^power * (1 + the result).
double rn_reduced_exp(double x, double extra, out int power) {
    double count = roundEven(x * 1.4426950408889634lf);
    power = int(count);
    precise double head = x - count * rn_ln2_head();
    dvec2 r = rn_exact_sum(head, extra - count * rn_ln2_tail);
    double series = rn_series(
        1.1470745597729725e-11lf, r.x, 12,
        dvec4(1.6059043836821613e-10lf, 2.08767569878681e-09lf, 2.505210838544172e-08lf, 2.755731922398589e-07lf),
        dvec4(2.7557319223985893e-06lf, 2.48015873015873e-05lf, 0.0001984126984126984lf, 0.001388888888888889lf),
        dvec4(0.008333333333333333lf, 0.041666666666666664lf, 0.16666666666666666lf, 0.5lf));
    precise double result = r.x + (r.y * (1.0lf + r.x) + r.x * r.x * series);
    return result;
}

double rn_exp_of_sum(double x, double extra) {
    if (rn_is_nan(x)) return x;
    if (abs(x) > 750.0lf) return x > 0.0lf ? rn_infinity() : 0.0lf;
    int power;
    precise double mantissa = 1.0lf + rn_reduced_exp(x, extra, power);
    // Scale in two steps, since the power of two alone may be out of range.
    precise double result = (mantissa * rn_two_to(power >> 1)) * rn_two_to(power - (power >> 1));
    return result;
}

double rn_exp(double x) { return rn_exp_of_sum(x, 0.0lf); }

double rn_expm1(double x) {
    if (rn_is_nan(x) || abs(x) > 40.0lf) return rn_exp(x) - 1.0lf;
    int power;
    double part = rn_reduced_exp(x, 0.0lf, power);
    precise double result = rn_two_to(power) * part + (rn_two_to(power) - 1.0lf);
    return rn_has_no_digits(x) ? x : result;
}

// A positive, finite x is 2^count times the result, which is between the roots of a half and of two.
double rn_reduced_log(double x, out double count) {
    bool tiny = unpackDouble2x32(x).y < 0x00100000u;
    uvec2 words = unpackDouble2x32(tiny ? x * rn_two_to(54) : x);
    int power = int(words.y - 0x3fe6a09eu) >> 20;
    count = double(tiny ? power - 54 : power);
    return packDouble2x32(uvec2(words.x, words.y - uint(power << 20)));
}

// log(m) is 2 atanh(s) for s = (m - 1) / (m + 1), which is 2s + 2s^3 / 3 + s^5 * the result.
double rn_log_series(double z) {
    double series = rn_series(
        0.08lf, z, 10,
        dvec4(0.08695652173913043lf, 0.09523809523809523lf, 0.10526315789473684lf, 0.11764705882352941lf),
        dvec4(0.13333333333333333lf, 0.15384615384615385lf, 0.18181818181818182lf, 0.2222222222222222lf),
        dvec4(0.2857142857142857lf, 0.4lf, 0, 0));
    return series;
}

// The logarithm of a positive, finite number as the sum of two doubles, for pow.
dvec2 rn_long_log(double x) {
    double count;
    double m = rn_reduced_log(x, count);
    dvec2 below = rn_exact_sum(m, 1.0lf);
    precise double s = rn_quotient(m - 1.0lf, below.x);
    dvec2 back = rn_exact_product(s, below.x);
    // 1 / (m + 1) is (1 - s) / 2, which spares a second division.
    precise double s_lost = ((((m - 1.0lf) - back.x) - back.y) - s * below.y) * (0.5lf - 0.5lf * s);
    double z = s * s;
    double series = rn_log_series(z);
    // The term 2 s^3 / 3 is large enough to need two doubles as well.
    dvec2 square = rn_exact_product(s, s);
    dvec2 cube = rn_exact_product(s, square.x);
    dvec2 term = rn_exact_product(cube.x, rn_from_words(0x3fe55555u, 0x55555555u));
    double rest = term.y + (cube.y + s * square.y) * 0.6666666666666666lf +
                  cube.x * (3.700743415417188e-17lf + z * series);
    dvec2 sum = rn_exact_sum(count * rn_ln2_head(), 2.0lf * s);
    precise double small = sum.y + (count * rn_ln2_tail + 2.0lf * s_lost * (1.0lf + z) + rest);
    dvec2 with_term = rn_exact_sum(sum.x, term.x);
    return rn_exact_sum(with_term.x, with_term.y + small);
}

double rn_log_times(double x, double factor, double factor_lost) {
    if (rn_is_nan(x) || x < 0.0lf) return rn_not_a_number();
    if (x == 0.0lf || !rn_is_finite(x)) return x == 0.0lf ? -rn_infinity() : x;
    dvec2 natural = rn_long_log(x);
    dvec2 product = rn_exact_product(natural.x, factor);
    precise double result = product.x + (product.y + natural.y * factor + natural.x * factor_lost);
    return result;
}

// The natural logarithm is within an ulp without the second double, at a quarter of the cost.
double rn_log(double x) {
    if (rn_is_nan(x) || x < 0.0lf) return rn_not_a_number();
    if (x == 0.0lf || !rn_is_finite(x)) return x == 0.0lf ? -rn_infinity() : x;
    double count;
    precise double f = rn_reduced_log(x, count) - 1.0lf;
    precise double s = rn_quotient(f, 2.0lf + f);
    precise double z = s * s;
    precise double series = fma(rn_log_series(z), z, 0.6666666666666666lf) * z;
    // 2s is f - f^2 / 2 + s f^2 / 2, in which the rounding of s hardly matters.
    precise double half_square = 0.5lf * f * f;
    precise double small = fma(s, half_square + series, count * rn_ln2_tail) - half_square;
    precise double result = fma(count, rn_ln2_head(), f + small);
    return result;
}
double rn_log2(double x) {
    return rn_log_times(x, rn_from_words(0x3ff71547u, 0x652b82feu), 2.0355273740931033e-17lf);
}
double rn_log10(double x) {
    return rn_log_times(x, rn_from_words(0x3fdbcb7bu, 0x1526e50eu), 1.098319650216765e-17lf);
}
double rn_log1p(double x) {
    dvec2 sum = rn_exact_sum(1.0lf, x);
    if (!rn_is_finite(x) || x <= -1.0lf) return rn_log(sum.x);
    return sum.x == 1.0lf ? x : rn_log(sum.x) + rn_quotient(sum.y, sum.x);
}

double rn_power(double x, double y) {
    if ((!rn_is_nan(y) && y == 0.0lf) || (!rn_is_nan(x) && x == 1.0lf)) return 1.0lf;
    if (rn_is_nan(x) || rn_is_nan(y)) return rn_not_a_number();
    bool huge = abs(y) > 1e18lf;
    bool whole = huge || floor(y) == y;
    bool odd = !huge && whole && floor(0.5lf * y) != 0.5lf * y;
    double size = abs(x);
    double result;
    if (size == 0.0lf || !rn_is_finite(size) || abs(y) > 1e30lf) {
        result = size == 1.0lf ? 1.0lf : (size > 1.0lf) == (y > 0.0lf) ? rn_infinity() : 0.0lf;
    } else if (x < 0.0lf && !whole) {
        return rn_not_a_number();
    } else {
        dvec2 natural = rn_long_log(size);
        dvec2 exponent = rn_exact_product(natural.x, y);
        result = rn_exp_of_sum(exponent.x, exponent.y + natural.y * y);
    }
    return rn_with_sign(result, odd && rn_is_negative(x));
}

// The binary digits of 2 / pi, 32 at a time; 0 before the point.
#define RN_TWO_OVER_PI(WORD) \
    WORD(0, 0xa2f9836eu) WORD(1, 0x4e441529u) WORD(2, 0xfc2757d1u) WORD(3, 0xf534ddc0u) \
    WORD(4, 0xdb629599u) WORD(5, 0x3c439041u) WORD(6, 0xfe5163abu) WORD(7, 0xdebbc561u) \
    WORD(8, 0xb7246e3au) WORD(9, 0x424dd2e0u) WORD(10, 0x06492eeau) WORD(11, 0x09d1921cu) \
    WORD(12, 0xfe1deb1cu) WORD(13, 0xb129a73eu) WORD(14, 0xe88235f5u) WORD(15, 0x2ebb4484u) \
    WORD(16, 0xe99c7026u) WORD(17, 0xb45f7e41u) WORD(18, 0x3991d639u) WORD(19, 0x835339f4u) \
    WORD(20, 0x9c845f8bu) WORD(21, 0xbdf9283bu) WORD(22, 0x1ff897ffu) WORD(23, 0xde05980fu) \
    WORD(24, 0xef2f118bu) WORD(25, 0x5a0a6d1fu) WORD(26, 0x6d367ecfu) WORD(27, 0x27cb09b7u) \
    WORD(28, 0x4f463f66u) WORD(29, 0x9e5fea2du) WORD(30, 0x7527bac7u) WORD(31, 0xebe5f17bu) \
    WORD(32, 0x3d0739f7u) WORD(33, 0x8a5292eau) WORD(34, 0x6bfb5fb1u) WORD(35, 0x1f8d5d08u) \
    WORD(36, 0x56033046u) WORD(37, 0xfc7b6babu)
#ifdef RN_SHORT_CODE
// A table compiles several times faster than a switch. On NVIDIA it would slow every other array.
#define RN_LISTED_WORD(index, digits) , digits
const uint rn_words_of_two_over_pi[39] = uint[](0u RN_TWO_OVER_PI(RN_LISTED_WORD));
uint rn_two_over_pi(int word) { return rn_words_of_two_over_pi[clamp(word + 1, 0, 38)]; }
#else
#define RN_CHOSEN_WORD(index, digits) case index: return digits;
uint rn_two_over_pi(int word) {
    switch (word) { RN_TWO_OVER_PI(RN_CHOSEN_WORD) }
    return 0u;
}
#endif

// Payne and Hanek's reduction: only 192 of those digits can affect the angle and its quadrant.
double rn_reduced_huge_angle(double size, out int quadrant) {
    uvec2 words = unpackDouble2x32(size);
    uvec2 mantissa = uvec2(words.x, (words.y & 0xfffffu) | 0x100000u);
    int skipped = int(words.y >> 20) - 1077;
    int shift = skipped & 31;
    uint carry = 0u;
    uint digits = 0u;
    // From the lowest word up, modulo 2^192. The product's point lies after its second bit.
    uvec4 top = uvec4(0);
    uint carry_of_high = 0u;
    for (int word = 5; word >= 0; --word) {
        uint lower_digits = digits;
        int at = (skipped >> 5) + word;
        digits = rn_two_over_pi(at) << shift | (rn_two_over_pi(at + 1) >> 1) >> (31 - shift);
        uvec2 high, low;
        umulExtended(uvec2(digits, lower_digits), mantissa, high, low);
        uvec3 over;
        uint sum = uaddCarry(uaddCarry(low.x, carry, over.x), low.y, over.y);
        top = uvec4(uaddCarry(sum, carry_of_high, over.z), top.xyz);
        carry = high.x + over.x;
        carry_of_high = high.y + over.y + over.z;
    }
    quadrant = int((top.x + 0x20000000u) >> 30);
    // The fraction of a quadrant, which may be negative, in 128 bits. Its first 64 are never all 0.
    uvec4 fraction = top << 2 | uvec4(top.yzw >> 30, 0);
    bool negative = int(fraction.x) < 0;
    if (negative) fraction = ~fraction;
    int zeros = 63 - max(rn_wide_top_bit(fraction.yx), 0);
    uvec2 leading = rn_wide_left(fraction.yx, zeros) | rn_wide_right(rn_wide_right(fraction.wz, 1), 63 - zeros);
    double turns = packDouble2x32(rn_rounded_words(rn_wide_right(leading, 1), 1022 - zeros));
    return rn_with_sign(turns, negative) * rn_half_pi();
}

// x is quadrant * pi / 2, plus the result.
double rn_reduced_angle(double x, out int quadrant) {
    if (abs(x) < 1e6lf) {
        double count = roundEven(x * 0.6366197723675814lf);
        quadrant = int(count);
        precise double angle = ((x - count * rn_half_pi_head()) - count * rn_half_pi_middle()) -
                               count * rn_half_pi_tail;
        return angle;
    }
    double angle = rn_reduced_huge_angle(abs(x), quadrant);
    if (x < 0.0lf) quadrant = -quadrant;
    return x < 0.0lf ? -angle : angle;
}

double rn_sine_at(double r, int quadrant) {
    bool is_odd = (quadrant & 1) == 0;
    double z = r * r;
    double series = rn_series(
        is_odd ? 2.8114572543455206e-15lf : 4.779477332387385e-14lf, z, 7,
        is_odd ? dvec4(-7.647163731819816e-13lf, 1.6059043836821613e-10lf, -2.505210838544172e-08lf, 2.7557319223985893e-06lf)
               : dvec4(-1.1470745597729725e-11lf, 2.08767569878681e-09lf, -2.755731922398589e-07lf, 2.48015873015873e-05lf),
        is_odd ? dvec4(-0.0001984126984126984lf, 0.008333333333333333lf, -0.16666666666666666lf, 0)
               : dvec4(-0.001388888888888889lf, 0.041666666666666664lf, -0.5lf, 0),
        dvec4(0));
    double first = is_odd ? r : 1.0lf;
    double value = first + first * z * series;
    return (quadrant & 2) == 0 ? value : -value;
}

double rn_shifted_sine(double x, int quarters) {
    if (!rn_is_finite(x)) return rn_not_a_number();
    int quadrant;
    double angle = rn_reduced_angle(x, quadrant);
    return rn_sine_at(angle, quadrant + quarters);
}
double rn_sin(double x) { return rn_has_no_digits(x) ? x : rn_shifted_sine(x, 0); }
double rn_cos(double x) { return rn_shifted_sine(x, 1); }

double rn_tan(double x) {
    if (!rn_is_finite(x)) return rn_not_a_number();
    if (rn_has_no_digits(x)) return x;
    int quadrant;
    double angle = rn_reduced_angle(x, quadrant);
    return rn_quotient(rn_sine_at(angle, quadrant), rn_sine_at(angle, quadrant + 1));
}

double rn_arctan2(double y, double x) {
    if (rn_is_nan(x) || rn_is_nan(y)) return rn_not_a_number();
    double small = min(abs(x), abs(y));
    double large = max(abs(x), abs(y));
    double t = large == 0.0lf ? 0.0lf : small == large ? 1.0lf : rn_quotient(small, large);
    bool past_eighth = t > 0.4142lf;
    if (past_eighth) t = rn_quotient(t - 1.0lf, t + 1.0lf);
    double z = t * t;
    double series = rn_series(
        0.023255813953488372lf, -z, 12,
        dvec4(0.024390243902439025lf, 0.02564102564102564lf, 0.02702702702702703lf, 0.02857142857142857lf),
        dvec4(0.030303030303030304lf, 0.03225806451612903lf, 0.034482758620689655lf, 0.037037037037037035lf),
        dvec4(0.04lf, 0.043478260869565216lf, 0.047619047619047616lf, 0.05263157894736842lf));
    series = rn_series(
        series, -z, 8,
        dvec4(0.058823529411764705lf, 0.06666666666666667lf, 0.07692307692307693lf, 0.09090909090909091lf),
        dvec4(0.1111111111111111lf, 0.14285714285714285lf, 0.2lf, 0.3333333333333333lf),
        dvec4(0));
    double angle = t - t * z * series;
    if (past_eighth) angle += 0.5lf * rn_half_pi();
    if (abs(y) > abs(x)) angle = rn_half_pi() - angle;
    if (rn_is_negative(x)) angle = 2.0lf * rn_half_pi() - angle;
    return rn_with_sign(angle, rn_is_negative(y));
}
double rn_arctan(double x) { return rn_arctan2(x, 1.0lf); }
double rn_other_side(double x) {
    precise double square = (1.0lf - x) * (1.0lf + x);
    return rn_sqrt(square);
}
double rn_arcsin(double x) { return rn_arctan2(x, rn_other_side(x)); }
double rn_arccos(double x) { return rn_arctan2(rn_other_side(x), x); }

// Returns e^x / 2, even where e^x itself would overflow.
double rn_half_exp(double x) {
    double root = rn_exp(0.5lf * x);
    precise double result = (0.5lf * root) * root;
    return result;
}
double rn_cosh(double x) {
    if (!rn_is_nan(x) && abs(x) > 40.0lf) return rn_half_exp(abs(x));
    double grown = rn_exp(x);
    return 0.5lf * (grown + rn_quotient(1.0lf, grown));
}
double rn_sinh(double x) {
    double t = rn_expm1(min(abs(x), 40.0lf));
    double size = abs(x) > 40.0lf ? rn_half_exp(abs(x)) : 0.5lf * (t + rn_quotient(t, t + 1.0lf));
    return rn_is_nan(x) ? x : rn_with_sign(size, rn_is_negative(x));
}
double rn_tanh(double x) {
    double t = rn_expm1(2.0lf * min(abs(x), 20.0lf));
    return rn_is_nan(x) ? x : rn_with_sign(rn_quotient(t, t + 2.0lf), rn_is_negative(x));
}

// Scales in three steps, since the power of two alone may be far out of range.
double rn_ldexp(double x, int power) {
    power = clamp(power, -2200, 2200);
    int third = power / 3;
    precise double result = ((x * rn_two_to(third)) * rn_two_to(third)) * rn_two_to(power - 2 * third);
    return result;
}

double rn_exp2(double x) {
    if (rn_is_nan(x) || abs(x) > 1100.0lf) return rn_exp(x);
    double count = roundEven(x);
    dvec2 exponent = rn_exact_product(x - count, rn_from_words(0x3fe62e42u, 0xfefa39efu));
    int power = int(count);
    double mantissa = rn_exp_of_sum(exponent.x, exponent.y);
    precise double result = (mantissa * rn_two_to(power >> 1)) * rn_two_to(power - (power >> 1));
    return result;
}

// x^y for an integer y from 0 to 15. With a literal y, only the needed multiplications remain.
double rn_whole_power(double x, double y) {
    int bits = int(y);
    precise double square = x * x;
    precise double fourth = square * square;
    precise double result = ((bits & 1) != 0 ? x : 1.0lf) * ((bits & 2) != 0 ? square : 1.0lf);
    result *= (bits & 4) != 0 ? fourth : 1.0lf;
    result *= (bits & 8) != 0 ? fourth * fourth : 1.0lf;
    return result;
}

// Past 1e9, the inverses of sinh and cosh are both log(2x).
double rn_arcsinh(double x) {
    double a = abs(x);
    bool huge = a > 1e9lf;
    precise double grown =
        huge ? a - 1.0lf : a + rn_quotient(a * a, 1.0lf + rn_root(1.0lf + a * a));
    precise double size = rn_log1p(grown) + (huge ? 0.6931471805599453lf : 0.0lf);
    return rn_is_nan(x) ? x : rn_with_sign(size, rn_is_negative(x));
}
double rn_arccosh(double x) {
    precise double t = x - 1.0lf;
    bool huge = x > 1e9lf;
    precise double result =
        rn_log1p(huge ? t : t + rn_root(t * (t + 2.0lf))) + (huge ? 0.6931471805599453lf : 0.0lf);
    return rn_is_nan(x) || x < 1.0lf ? rn_not_a_number() : result;
}
double rn_arctanh(double x) {
    double a = abs(x);
    precise double size = 0.5lf * rn_log1p(rn_quotient(2.0lf * a, 1.0lf - a));
    return rn_is_nan(x) || a > 1.0lf ? rn_not_a_number() : rn_with_sign(size, rn_is_negative(x));
}
