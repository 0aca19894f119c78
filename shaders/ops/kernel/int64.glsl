// 64-bit integers, which GLSL 4.3 lacks. An int64 is an ivec2 and a uint64 a uvec2, with the low
// word first. Each function has NumPy's name and result, and wraps as NumPy's does.

// Both a kernel and an expression that is fused into it may include this file.
#ifndef RN_HAS_INT64
#define RN_HAS_INT64

#define RN_WRAPPING_64(type)                                                              \
    type rn_add(type a, type b) { return a + b + type(0, uint(a.x + b.x) < uint(a.x)); }  \
    type rn_subtract(type a, type b) { return a - b - type(0, uint(a.x) < uint(b.x)); }   \
    type rn_negative(type a) { return rn_subtract(type(0), a); }                          \
    type rn_multiply(type a, type b) {                                                    \
        uint high, low;                                                                   \
        umulExtended(uint(a.x), uint(b.x), high, low);                                    \
        return type(low, high + uint(a.x * b.y + a.y * b.x));                             \
    }                                                                                     \
    bool rn_less(type a, type b) { return a.y < b.y || (a.y == b.y && uint(a.x) < uint(b.x)); } \
    type rn_minimum(type a, type b) { return rn_less(a, b) ? a : b; }                     \
    type rn_maximum(type a, type b) { return rn_less(b, a) ? a : b; }                     \
    type rn_left_shift(type a, type b) {                                                  \
        if (uint(b.y) != 0u || uint(b.x) >= 64u) return type(0);                          \
        int bits = int(b.x) & 31;                                                         \
        type moved = a << bits;                                                           \
        return uint(b.x) >= 32u ? type(0, moved.x) : moved | type(0, uint(a.x) >> 1 >> (31 - bits)); \
    }                                                                                     \
    type rn_right_shift(type a, type b) {                                                 \
        type filler = type(a.y >> 31 >> 1);                                               \
        if (uint(b.y) != 0u || uint(b.x) >= 64u) return filler;                           \
        int bits = int(b.x) & 31;                                                         \
        if (uint(b.x) >= 32u) return type(a.y >> bits, filler.y);                         \
        return type(uint(a.x) >> bits | uint(a.y) << 1 << (31 - bits), a.y >> bits);      \
    }                                                                                     \
    double rn_as_double(type a) {                                                         \
        precise double sum = double(a.y) * 4294967296.0lf + double(uint(a.x));            \
        return sum;                                                                       \
    }

RN_WRAPPING_64(ivec2)
RN_WRAPPING_64(uvec2)

ivec2 rn_as_int64(int a) { return ivec2(a, a >> 31); }
ivec2 rn_as_int64(uint a) { return ivec2(a, 0); }
ivec2 rn_absolute(ivec2 a) { return a.y < 0 ? rn_negative(a) : a; }
uvec2 rn_absolute(uvec2 a) { return a; }
float rn_as_float(uvec2 a) {
    int top = max(rn_wide_top_bit(a), 0);
    uvec2 digits = rn_wide_left(a, 63 - top);
    uint bits = rn_rounded_bits(digits.y >> 1 | min(digits.y << 31 | digits.x, 1u), 127 + top);
    return uintBitsToFloat(a == uvec2(0) ? 0u : bits);
}
float rn_as_float(ivec2 a) { return rn_as_float(uvec2(rn_absolute(a))) * (a.y < 0 ? -1.0 : 1.0); }
ivec2 rn_sign(ivec2 a) { return a.y < 0 ? ivec2(-1) : ivec2(a != ivec2(0), 0); }
uvec2 rn_sign(uvec2 a) { return uvec2(a != uvec2(0), 0); }

// The quotient and then the remainder, both 0 for a divisor of 0.
uvec4 rn_long_division(uvec2 a, uvec2 b) {
    if (b == uvec2(0)) return uvec4(0);
    if (a.y == 0u && b.y == 0u) return uvec4(a.x / b.x, 0, a.x % b.x, 0);
    // Each pass takes away a multiple that is a little too small, whatever the driver's rounding,
    // and so gains about 19 bits of the quotient.
    double inverse = double(0.999999 / rn_as_float(b));
    uvec2 quotient = uvec2(0);
    for (int turn = 0; turn < 7 && !rn_less(a, b); ++turn) {
        double estimate = max(rn_as_double(a) * inverse, 1.0lf);
        uint high = uint(estimate * (1.0lf / 4294967296.0lf));
        precise double low = estimate - double(high) * 4294967296.0lf;
        uvec2 part = uvec2(uint(low), high);
        quotient = rn_add(quotient, part);
        a = rn_subtract(a, rn_multiply(part, b));
    }
    return uvec4(quotient, a);
}
uvec2 rn_floor_divide(uvec2 a, uvec2 b) { return rn_long_division(a, b).xy; }
uvec2 rn_remainder(uvec2 a, uvec2 b) { return rn_long_division(a, b).zw; }
ivec2 rn_floor_divide(ivec2 a, ivec2 b) {
    ivec4 parts = ivec4(rn_long_division(uvec2(rn_absolute(a)), uvec2(rn_absolute(b))));
    if ((a.y < 0) == (b.y < 0)) return parts.xy;
    return parts.zw == ivec2(0) ? rn_negative(parts.xy) : ~parts.xy;
}
ivec2 rn_remainder(ivec2 a, ivec2 b) {
    return b == ivec2(0) ? b : rn_subtract(a, rn_multiply(b, rn_floor_divide(a, b)));
}

// A cast drops the fraction. What does not fit is clamped, and a NaN gives 0.
uvec2 rn_cast_uvec2(double a) {
    if (is_nan(a) || a < 1.0lf) return uvec2(0);
    uvec2 words = unpackDouble2x32(a);
    int shift = int(words.y >> 20) - 1075;
    if (shift >= 12) return uvec2(~0u);
    uvec2 digits = uvec2(words.x, (words.y & 0xfffffu) | 0x100000u);
    return shift >= 0 ? rn_left_shift(digits, uvec2(shift, 0)) : rn_right_shift(digits, uvec2(-shift, 0));
}
ivec2 rn_cast_ivec2(double a) {
    ivec2 size = ivec2(rn_cast_uvec2(abs(a)));
    if (size.y < 0) return a < 0.0lf ? ivec2(0, 0x80000000u) : ivec2(-1, 0x7fffffff);
    return a < 0.0lf ? rn_negative(size) : size;
}
#endif
