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
