// Correctly rounded division and square root of doubles. Some drivers give `/` and sqrt only a
// float's accuracy, or divide by multiplying with a reciprocal. The engine defines
// RN_INEXACT_DOUBLES for those.
#include "wide.glsl"

#ifndef RN_INEXACT_DOUBLES
double rn_quotient(double a, double b) { return a / b; }
#ifndef RN_ROOTS_MISROUND
double rn_root(double a) { return sqrt(a); }
#else
// The next double above a positive x, or with a direction of -1 the next below.
double rn_neighbor(double x, int direction) {
    uvec2 words = unpackDouble2x32(x);
    uint carry;
    uint low = uaddCarry(words.x, uint(direction), carry);
    return packDouble2x32(uvec2(low, words.y + uint(direction >> 31) + carry));
}

// This driver's fma is fused. A step of Newton's method brings its root within an ulp, and
// Tuckerman's test then picks the nearest. A tiny square is scaled up, or the test would underflow.
double rn_root(double a) {
    uint high = unpackDouble2x32(a).y;
    bool tiny = high < 0x10000000u;
    precise double square = a * packDouble2x32(uvec2(0, tiny ? 0x4ff00000u : 0x3ff00000u));
    precise double root = sqrt(square);
    root = fma(fma(-root, root, square), 0.5lf * inversesqrt(square), root);
    double below = rn_neighbor(root, -1);
    double above = rn_neighbor(root, 1);
    precise dvec2 excess = dvec2(fma(root, below, -square), fma(root, above, -square));
    root = excess.x >= 0.0lf ? below : excess.y < 0.0lf ? above : root;
    root *= packDouble2x32(uvec2(0, tiny ? 0x37f00000u : 0x3ff00000u));
    return a == 0.0lf || high >= 0x7ff00000u ? sqrt(a) : root;
}
#endif
#else
// Quotient and root both use long division. A float estimates each group of digits, and integers
// keep the exact remainder. No arithmetic is done in doubles, so it does not matter whether the
// driver fuses, reorders or emulates them, or flushes subnormals.

float rn_wide_estimate(uvec2 a) { return float(int(a.y)) * 4294967296.0 + float(a.x); }

// Rounds 54 binary digits to the words of the nearest double. The digits are off by less than 1:
// too low if the remainder is positive, and too high if it is negative.
uvec2 rn_nearest_double(uvec2 digits, uvec2 remainder, int exponent) {
    digits = rn_wide_left(rn_wide_sum(digits, rn_wide(int(remainder.y) >> 31)), 9);
    digits.x |= min(remainder.x | remainder.y, 1u);
    return rn_rounded_or_subnormal_words(digits, exponent);
}

// Appends `bits` digits to a quotient. A float is accurate enough for 18.
void rn_extend_quotient(inout uvec2 quotient, inout uvec2 remainder, uvec2 divisor,
                        float reciprocal, int bits) {
    float estimate = rn_wide_estimate(remainder) * reciprocal * float(1 << bits);
    uvec2 digits = rn_wide(int(roundEven(estimate)));
    quotient = rn_wide_sum(rn_wide_left(quotient, bits), digits);
    remainder = rn_wide_difference(rn_wide_left(remainder, bits), rn_wide_product(digits, divisor));
}

double rn_quotient(double a, double b) {
    uvec2 above = unpackDouble2x32(a);
    uvec2 below = unpackDouble2x32(b);
    int exponent, divisor_exponent;
    uvec2 remainder = rn_significand(above, exponent);
    uvec2 divisor = rn_significand(below, divisor_exponent);
    exponent += 1023 - divisor_exponent;
    if (rn_wide_is_negative(rn_wide_difference(remainder, divisor))) {
        remainder = rn_wide_left(remainder, 1);
        --exponent;
    }
    float reciprocal = 1.0 / rn_wide_estimate(divisor);
    uvec2 quotient = uvec2(0);
    rn_extend_quotient(quotient, remainder, divisor, reciprocal, 17);
    rn_extend_quotient(quotient, remainder, divisor, reciprocal, 18);
    rn_extend_quotient(quotient, remainder, divisor, reciprocal, 18);
    uvec2 words = rn_nearest_double(quotient, remainder, exponent);

    uvec2 sizes = uvec2(rn_magnitude_word(above), rn_magnitude_word(below));
    bool infinite = sizes.x == rn_infinite_word || sizes.y == 0u;
    bool zero = sizes.x == 0u || sizes.y == rn_infinite_word;
    if (infinite || zero) words = uvec2(0, infinite ? rn_infinite_word : 0u);
    words.y |= (above.y ^ below.y) & 0x80000000u;
    bool undefined = (infinite && zero) || max(sizes.x, sizes.y) > rn_infinite_word;
    return packDouble2x32(undefined ? uvec2(0, rn_nan_word) : words);
}

// Appends `bits` digits to a root, by a step of Newton's method.
void rn_extend_root(inout uvec2 root, inout uvec2 remainder, int bits) {
    float estimate = rn_wide_estimate(remainder) / rn_wide_estimate(root) * float(1 << (bits - 1));
    uvec2 digits = rn_wide(int(roundEven(estimate)));
    uvec2 before = rn_wide_left(root, bits);
    root = rn_wide_sum(before, digits);
    remainder = rn_wide_difference(rn_wide_left(remainder, 2 * bits),
                                   rn_wide_product(digits, rn_wide_sum(before, root)));
}

double rn_root(double a) {
    uvec2 given = unpackDouble2x32(a);
    int exponent;
    uvec2 square = rn_significand(given, exponent);
    // The exponent's bias is odd, so an even one stands for an odd power of two.
    square = rn_wide_left(square, ~exponent & 1);
    uvec2 root = uvec2(sqrt(rn_wide_estimate(square)), 0);
    uvec2 remainder = rn_wide_difference(square, rn_wide_product(root, root));
    rn_extend_root(root, remainder, 13);
    rn_extend_root(root, remainder, 14);
    uvec2 words = rn_nearest_double(root, remainder, (exponent + 1023) >> 1);

    uint size = rn_magnitude_word(given);
    if (size == 0u || size >= rn_infinite_word) words = given;
    return packDouble2x32(size != 0u && rn_wide_is_negative(given) ? uvec2(0, rn_nan_word) : words);
}
#endif
