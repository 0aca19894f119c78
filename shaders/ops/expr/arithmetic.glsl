// The short functions of expressions, for reals and 32-bit integers. Each has NumPy's name, prefixed
// with rn_.

float rn_copysign(float a, float b) {
    return uintBitsToFloat((floatBitsToUint(a) & 0x7fffffffu) | (floatBitsToUint(b) & 0x80000000u));
}
double rn_copysign(double a, double b) {
    uvec2 words = unpackDouble2x32(a);
    uint high = (words.y & 0x7fffffffu) | (unpackDouble2x32(b).y & 0x80000000u);
    return packDouble2x32(uvec2(words.x, high));
}
bool rn_signbit(float a) { return floatBitsToUint(a) >= 0x80000000u; }
bool rn_signbit(double a) { return unpackDouble2x32(a).y >= 0x80000000u; }
// A device may flush a subnormal float even when it only negates it.
float rn_negative(float a) { return uintBitsToFloat(floatBitsToUint(a) ^ 0x80000000u); }
double rn_negative(double a) { return -a; }
// Whether a number is a negative subnormal, whose floor such a device would take for 0.
bool rn_is_just_below_0(float a) { return floatBitsToUint(a) - 0x80000001u < 0x7fffffu; }
bool rn_is_just_below_0(double a) {
    uvec2 words = unpackDouble2x32(a);
    return (words.y | min(words.x, 1u)) - 0x80000001u < 0xfffffu;
}

// `precise` stops products from fusing with sums. On NVIDIA it does not reach into a call.
#define RN_ARITHMETIC(type)                                                              \
    type rn_add(type a, type b) { precise type c = a + b; return c; }                    \
    type rn_subtract(type a, type b) { precise type c = a - b; return c; }               \
    bool rn_isnan(type a) { return is_nan(a); }                                          \
    bool rn_unless_nan(type a, type b, bool holds) { return !is_nan(a) && !is_nan(b) && holds; } \
    bool rn_equal(type a, type b) { return rn_unless_nan(a, b, is_level(a, b)); } \
    bool rn_not_equal(type a, type b) { return !rn_equal(a, b); }

// What follows from rn_less and rn_less_equal, which are false for a NaN.
#define RN_CHOICES(type)                                                                 \
    bool rn_greater(type a, type b) { return rn_less(b, a); }                            \
    bool rn_greater_equal(type a, type b) { return rn_less_equal(b, a); }                \
    type rn_minimum(type a, type b) { return is_nan(a) || rn_less(a, b) ? a : b; }       \
    type rn_maximum(type a, type b) { return is_nan(a) || rn_less(b, a) ? a : b; }       \
    type rn_fmin(type a, type b) { return is_nan(b) || rn_less(a, b) ? a : b; }          \
    type rn_fmax(type a, type b) { return is_nan(b) || rn_less(b, a) ? a : b; }

#define RN_ORDERED(type)                                                                 \
    RN_ARITHMETIC(type)                                                                  \
    type rn_multiply(type a, type b) { precise type c = a * b; return c; }               \
    bool rn_less(type a, type b) { return rn_unless_nan(a, b, is_below(a, b)); } \
    bool rn_less_equal(type a, type b) { return rn_unless_nan(a, b, !is_below(b, a)); } \
    type rn_sign(type a) { return is_nan(a) ? a : type(int(is_below(type(0), a)) - int(is_below(a, type(0)))); } \
    RN_CHOICES(type)

// Drivers may lose the sign of a number that rounds to zero, so it is put back.
#define RN_REAL(type)                                                                    \
    RN_ORDERED(type)                                                                     \
    type rn_absolute(type a) { return rn_copysign(a, type(0)); }                         \
    bool rn_isfinite(type a) { return rn_is_finite(a); }                                 \
    bool rn_isinf(type a) { return !rn_is_finite(a) && !is_nan(a); }                     \
    type rn_floor(type a) { return rn_is_just_below_0(a) ? type(-1) : rn_copysign(floor(a), a); } \
    type rn_ceil(type a) { return rn_negative(rn_floor(rn_negative(a))); }               \
    type rn_trunc(type a) { return rn_copysign(trunc(a), a); }                           \
    type rn_heaviside(type a, type b) {                                                  \
        return is_nan(a) ? a : is_nonzero(a) ? type(!rn_signbit(a)) : b;                 \
    }

#define RN_WHOLE(type)                                                                   \
    RN_ORDERED(type)                                                                     \
    type rn_bitwise_and(type a, type b) { return a & b; }                                \
    type rn_bitwise_or(type a, type b) { return a | b; }                                 \
    type rn_bitwise_xor(type a, type b) { return a ^ b; }                                \
    type rn_negative(type a) { return -a; }                                              \
    type rn_invert(type a) { return ~a; }                                                \
    type rn_left_shift(type a, type b) { return uint(b) < 32u ? a << b : type(0); }      \
    type rn_right_shift(type a, type b) { return uint(b) < 32u ? a >> b : a >> 31 >> 1; } \
    int rn_bitwise_count(type a) { return bitCount(rn_absolute(a)); }                    \
    type rn_power(type a, type b) {                                                      \
        if (b < type(0)) raise_alarm();                                                  \
        type result = type(1);                                                           \
        for (uint bits = uint(b); bits != 0u; bits >>= 1, a *= a) {                      \
            if ((bits & 1u) != 0u) result *= a;                                          \
        }                                                                                \
        return result;                                                                   \
    }                                                                                    \
    type rn_gcd(type a, type b) {                                                        \
        uvec2 pair = uvec2(rn_absolute(a), rn_absolute(b));                              \
        while (pair.y != 0u) pair = uvec2(pair.y, pair.x % pair.y);                      \
        return type(pair.x);                                                             \
    }                                                                                    \
    type rn_lcm(type a, type b) {                                                        \
        return type(uint(rn_absolute(a)) / max(uint(rn_gcd(a, b)), 1u)) * rn_absolute(b); \
    }

int rn_absolute(int a) { return a < 0 ? -a : a; }
uint rn_absolute(uint a) { return a; }

RN_REAL(float)
RN_REAL(double)
RN_WHOLE(int)
RN_WHOLE(uint)

float rn_rint(float a) { return rn_copysign(roundEven(a), a); }
// llvmpipe's roundEven misrounds some doubles. A sum with 2^52 has no fraction, so it rounds too.
double rn_rint(double a) {
    double unit = rn_from_words(0x43300000u, 0u);
    precise double whole = (abs(a) + unit) - unit;
    return abs(a) < unit ? rn_copysign(whole, a) : a;
}

uint rn_floor_divide(uint a, uint b) { return b == 0u ? 0u : a / b; }
uint rn_remainder(uint a, uint b) { return b == 0u ? 0u : a % b; }
int rn_floor_divide(int a, int b) {
    uint above = uint(rn_absolute(a));
    uint below = uint(rn_absolute(b));
    int quotient = int(rn_floor_divide(above, below));
    return (a < 0) == (b < 0) ? quotient : -quotient - int(rn_remainder(above, below) != 0u);
}
int rn_remainder(int a, int b) { return b == 0 ? 0 : a - b * rn_floor_divide(a, b); }
uint rn_fmod(uint a, uint b) { return rn_remainder(a, b); }
int rn_fmod(int a, int b) {
    int rest = int(rn_remainder(uint(rn_absolute(a)), uint(rn_absolute(b))));
    return a < 0 ? -rest : rest;
}

// An index along an axis of this length, counted from its start.
int rn_checked_index(int index, int count) {
    if (index < 0) index += count;
    if (uint(index) < uint(count)) return index;
    raise_alarm();
    return 0;
}
int rn_checked_index(ivec2 index, int count) {
    return rn_checked_index(index.y == index.x >> 31 ? index.x : count, count);
}

// A cast to an integer drops the fraction. What does not fit is clamped, and a NaN gives 0.
int rn_cast_int(double a) {
    return is_nan(a) ? 0 : int(clamp(a, -2147483648.25lf, 2147483647.25lf));
}
int rn_cast_int(float a) { return is_nan(a) ? 0 : a >= 2147483648.0 ? 0x7fffffff : int(max(a, -2147483648.0)); }
uint rn_cast_uint(float a) { return is_nan(a) ? 0u : a >= 4294967296.0 ? ~0u : uint(max(a, 0.0)); }
uint rn_cast_uint(double a) { return is_nan(a) ? 0u : uint(clamp(a, 0.0lf, 4294967295.25lf)); }
