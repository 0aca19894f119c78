// The functions of expressions on 64-bit integers that other kernels have no use for.
#include "../kernel/int64.glsl"

#define RN_WHOLE_64(type)                                                \
    bool rn_equal(type a, type b) { return a == b; }                     \
    bool rn_not_equal(type a, type b) { return a != b; }                 \
    bool rn_less_equal(type a, type b) { return !rn_less(b, a); }        \
    bool rn_greater(type a, type b) { return rn_less(b, a); }            \
    bool rn_greater_equal(type a, type b) { return !rn_less(a, b); }     \
    type rn_bitwise_and(type a, type b) { return a & b; }                \
    type rn_bitwise_or(type a, type b) { return a | b; }                 \
    type rn_bitwise_xor(type a, type b) { return a ^ b; }                \
    type rn_invert(type a) { return ~a; }                                \
    int rn_bitwise_count(type a) {                                       \
        ivec2 counts = bitCount(rn_absolute(a));                         \
        return counts.x + counts.y;                                      \
    }                                                                    \
    type rn_gcd(type a, type b) {                                        \
        uvec4 pair = uvec4(rn_absolute(a), rn_absolute(b));              \
        while (pair.zw != uvec2(0)) pair = uvec4(pair.zw, rn_remainder(pair.xy, pair.zw)); \
        return type(pair.xy);                                            \
    }                                                                    \
    type rn_lcm(type a, type b) {                                        \
        uvec2 part = rn_floor_divide(uvec2(rn_absolute(a)), uvec2(rn_gcd(a, b))); \
        return rn_multiply(type(part), rn_absolute(b));                  \
    }                                                                    \
    type rn_power(type a, type b) {                                      \
        if (rn_less(b, type(0))) raise_alarm();                          \
        type result = type(1, 0);                                        \
        for (uvec2 bits = uvec2(b); bits != uvec2(0); a = rn_multiply(a, a)) { \
            if ((bits.x & 1u) != 0u) result = rn_multiply(result, a);    \
            bits = uvec2(bits.x >> 1 | bits.y << 31, bits.y >> 1);       \
        }                                                                \
        return result;                                                   \
    }

RN_WHOLE_64(ivec2)
RN_WHOLE_64(uvec2)

uvec2 rn_fmod(uvec2 a, uvec2 b) { return rn_remainder(a, b); }
ivec2 rn_fmod(ivec2 a, ivec2 b) {
    ivec2 rest = ivec2(rn_remainder(uvec2(rn_absolute(a)), uvec2(rn_absolute(b))));
    return a.y < 0 ? rn_negative(rest) : rest;
}
