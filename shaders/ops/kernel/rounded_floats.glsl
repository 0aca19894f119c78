// Correctly rounded division and square root of floats. GLSL's own may be off by 2.5 ulp, and may
// take a subnormal for 0.
#include "../../compute/wide.glsl"

uint rn_size_bits(float x) { return floatBitsToUint(x) & 0x7fffffffu; }

// The 24 digits of a finite, nonzero float. A subnormal's biased exponent comes out below 1.
uint rn_significandf(float x, out int exponent) {
    uint size = rn_size_bits(x);
    bool is_tiny = size < 0x800000u;
    uint bits = is_tiny ? floatBitsToUint(float(size)) : size;
    exponent = int(bits >> 23) - (is_tiny ? 149 : 0);
    return (bits & 0x7fffffu) | 0x800000u;
}

// Turns 25 digits that are off by less than 1 into those that rn_rounded_bits takes. They are too
// low if the remainder is positive, and too high if it is negative.
uint rn_settled_digits(uint digits, int remainder) {
    return (digits + uint(remainder >> 31)) << 6 | min(uint(remainder), 1u);
}

// The digits of |a / b|, for finite operands that are not 0. The driver's division estimates them,
// and the remainder, which is exact in 32 bits, corrects that.
uint rn_quotient_digits(float a, float b, out int exponent) {
    int divisor_exponent;
    uint above = rn_significandf(a, exponent), below = rn_significandf(b, divisor_exponent);
    int is_less = int(above < below);
    above <<= is_less;
    exponent += 127 - divisor_exponent - is_less;
    float inverse = 1.0 / float(below);
    uint digits = uint(float(above) * inverse * 16777216.0);
    int remainder = int((above << 24) - digits * below);
    int change = int(roundEven(float(remainder) * inverse));
    return rn_settled_digits(digits + uint(change), remainder - change * int(below));
}

float rn_divide(float a, float b) {
    int exponent;
    uint digits = rn_quotient_digits(a, b, exponent);
    uint bits = rn_rounded_bits(digits, exponent);
    uvec2 sizes = uvec2(rn_size_bits(a), rn_size_bits(b));
    bool infinite = any(equal(sizes, uvec2(0x7f800000u, 0)));
    bool zero = any(equal(sizes, uvec2(0, 0x7f800000u)));
    bits = infinite ? 0x7f800000u : bits;
    bits = zero ? uint(infinite) * 0x7fc00000u : bits;
    bits = max(sizes.x, sizes.y) > 0x7f800000u ? 0x7fc00000u : bits;
    return uintBitsToFloat(bits | ((floatBitsToUint(a) ^ floatBitsToUint(b)) & 0x80000000u));
}

float rn_sqrtf(float x) {
    int exponent;
    uint square = rn_significandf(x, exponent);
    // The exponent's bias is odd, so an even one stands for an odd power of two.
    square <<= ~exponent & 1;
    uint digits = uint(sqrt(2.0 * float(square)) * 4096.0);
    int remainder = int((square << 25) - digits * digits);
    int change = int(roundEven(float(remainder) * 0.5 / float(digits)));
    remainder -= change * (2 * int(digits) + change);
    uint bits = rn_rounded_bits(rn_settled_digits(digits + uint(change), remainder), (exponent + 127) >> 1);
    uint given = floatBitsToUint(x);
    bits = given - 1u < 0x7f7fffffu ? bits : given;
    return uintBitsToFloat(given > 0x80000000u ? 0x7fc00000u : bits);
}
