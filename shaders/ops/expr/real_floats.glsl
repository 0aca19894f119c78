// The long functions of expressions for floats, beside those that other kernels share. Like those,
// they need no doubles, which are slow on most GPUs and emulated on some.
#include "../kernel/math.glsl"

bool rn_is_ordinary(float x) { return rn_size_bits(x) - 1u < 0x7f7fffffu; }

float rn_frexp_fractionf(float x) {
    int exponent;
    float fraction = uintBitsToFloat(rn_significandf(x, exponent) + (125u << 23));
    return rn_is_ordinary(x) ? rn_copysign(fraction, x) : x;
}
int rn_frexp_exponentf(float x) {
    int exponent;
    rn_significandf(x, exponent);
    return rn_is_ordinary(x) ? exponent - 126 : 0;
}

// x * 2^power, rounded once.
float rn_scalef(float x, int power) {
    int exponent;
    uint digits = rn_significandf(x, exponent) << 7;
    float size = uintBitsToFloat(rn_rounded_bits(digits, exponent + clamp(power, -4096, 4096)));
    return rn_is_ordinary(x) ? rn_copysign(size, x) : x;
}

// Neighbors are found in the bits, since a device may take a subnormal float for zero.
float rn_nextafterf(float a, float b) {
    if (is_nan(a) || is_nan(b)) return rn_nanf();
    if (key_of(a) == key_of(b)) return b;
    if (!is_nonzero(a)) return uintBitsToFloat((floatBitsToUint(b) & 0x80000000u) | 1u);
    bool grows = key_less(key_of(a), key_of(b)) != rn_signbit(a);
    return intBitsToFloat(floatBitsToInt(a) + (grows ? 1 : -1));
}

// The exact remainder with the sign of a, by long division of the digits, eight at a time.
float rn_fmodf(float a, float b) {
    if (!rn_is_finite(a) || is_nan(b) || !is_nonzero(b)) return rn_nanf();
    if (rn_size_bits(a) < rn_size_bits(b)) return a;
    int exponent, unit_exponent;
    uint rest = rn_significandf(a, exponent), unit = rn_significandf(b, unit_exponent);
    int gap = exponent - unit_exponent;
    do {
        rest = (rest << min(gap, 8)) % unit;
        gap -= 8;
    } while (gap > 0);
    return rn_copysign(rn_scalef(float(rest), unit_exponent - 150), a);
}
float rn_remainderf(float a, float b) {
    float rest = rn_fmodf(a, b);
    if (is_nan(rest)) return rest;
    precise float wrapped = rest + b;
    return !is_nonzero(rest) ? rn_copysign(rest, b) : rn_signbit(rest) != rn_signbit(b) ? wrapped : rest;
}
// The quotient's digits tell exactly whether it is whole.
float rn_floor_dividef(float a, float b) {
    bool is_negative = rn_signbit(a) != rn_signbit(b);
    if (is_nan(a) || is_nan(b)) return rn_nanf();
    if (!is_nonzero(b)) return is_nonzero(a) ? rn_with_sign(rn_infinityf(), is_negative) : rn_nanf();
    if (!rn_is_finite(a)) return rn_nanf();
    if (rn_size_bits(a) < rn_size_bits(b)) return rn_with_sign(float(is_negative && is_nonzero(a)), is_negative);
    int exponent;
    uint digits = rn_quotient_digits(a, b, exponent);
    // From 2^25 the quotient is only rounded, which also makes it whole.
    uint fraction = exponent > 151 ? 0u : (1u << (157 - exponent)) - 1u;
    digits = (is_negative ? digits + fraction : digits) & ~fraction;
    int carry = int(digits >> 31);
    return rn_with_sign(uintBitsToFloat(rn_rounded_bits(digits >> carry, exponent + carry)), is_negative);
}

// A power of two that brings numbers of about this size to where their squares are ordinary.
int rn_squaring_powerf(float size) { return size > 1e12 ? -90 : size < 1e-12 ? 90 : 0; }
float rn_exact_two_tof(int power) { return rn_two_tof(power); }

float rn_hypotf(float a, float b) {
    int power = rn_squaring_powerf(max(abs(a), abs(b)));
    precise vec2 sides = vec2(a, b) * rn_two_tof(power);
    precise float result = rn_sqrtf(sides.x * sides.x + sides.y * sides.y) * rn_two_tof(-power);
    return rn_isinf(a) || rn_isinf(b) ? rn_infinityf() : result;
}

// A step of Newton's method from the driver's estimate. Its residual is exact, so cubes are too.
float rn_cbrtf(float x) {
    int exponent = rn_frexp_exponentf(x);
    int third = (exponent + 300) / 3 - 100;
    precise float cube = abs(rn_frexp_fractionf(x)) * rn_two_tof(exponent - 3 * third);
    float root = exp2(log2(cube) * 0.333333333);
    vec2 square = rn_exact_productf(root, root);
    vec2 back = rn_exact_productf(square.x, root);
    precise float better = root - ((back.x - cube) + (back.y + square.y * root)) / (3.0 * square.x);
    return rn_is_ordinary(x) ? rn_copysign(better * rn_two_tof(third), x) : x;
}

// The logarithm is kept in two floats, so that powers of ten give whole numbers.
float rn_log10f(float x) {
    vec2 natural = rn_long_logf(x);
    vec2 product = rn_exact_productf(natural.x, 0.434294492);
    precise float result = product.x + (product.y + (natural.y * 0.434294492 - natural.x * 1.01030501e-8));
    return rn_log_or_specialf(x, result);
}

// Equal arguments are taken apart, since the difference of two infinities is a NaN.
float rn_logaddexpf(float a, float b) {
    if (is_nan(a) || is_nan(b)) return rn_nanf();
    return max(a, b) + rn_bounded_log1pf(a == b ? 1.0 : rn_expf(-abs(a - b)));
}
float rn_logaddexp2f(float a, float b) {
    if (is_nan(a) || is_nan(b)) return rn_nanf();
    return max(a, b) + (a == b ? 1.0 : rn_bounded_log1pf(rn_exp2f(-abs(a - b))) * 1.44269504);
}
