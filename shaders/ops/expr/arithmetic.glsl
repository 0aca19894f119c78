// The short functions of expressions, for reals and 32-bit integers. Each has NumPy's name, prefixed
// with rn_. A function with no float version goes through its double version.

// `precise` stops products from fusing with sums. On NVIDIA it does not reach into a call.
#define RN_ARITHMETIC(type)                                     \
    type rn_add(type a, type b) { precise type c = a + b; return c; }      \
    type rn_subtract(type a, type b) { precise type c = a - b; return c; } \
    type rn_negative(type a) { return -a; }                     \
    bool rn_isnan(type a) { return is_nan(a); }                 \
    bool rn_equal(type a, type b) { return !is_nan(a) && !is_nan(b) && a == b; } \
    bool rn_not_equal(type a, type b) { return !rn_equal(a, b); }

#define RN_ORDERED(type)                                                                 \
    RN_ARITHMETIC(type)                                                                  \
    type rn_multiply(type a, type b) { precise type c = a * b; return c; }               \
    bool rn_less(type a, type b) { return !is_nan(a) && !is_nan(b) && a < b; }           \
    bool rn_less_equal(type a, type b) { return !is_nan(a) && !is_nan(b) && a <= b; }    \
    bool rn_greater(type a, type b) { return rn_less(b, a); }                            \
    bool rn_greater_equal(type a, type b) { return rn_less_equal(b, a); }                \
    type rn_minimum(type a, type b) { return is_nan(a) || rn_less(a, b) ? a : b; }       \
    type rn_maximum(type a, type b) { return is_nan(a) || rn_less(b, a) ? a : b; }       \
    type rn_sign(type a) { return is_nan(a) ? a : type(a > type(0)) - type(a < type(0)); }

#define RN_REAL(type)                                                           \
    RN_ORDERED(type)                                                            \
    type rn_absolute(type a) { return abs(a); }                                 \
    bool rn_isfinite(type a) { return rn_is_finite(a); }                        \
    bool rn_isinf(type a) { return !rn_is_finite(a) && !is_nan(a); }            \
    type rn_floor(type a) { return floor(a); }                                  \
    type rn_ceil(type a) { return ceil(a); }                                    \
    type rn_trunc(type a) { return trunc(a); }                                  \
    type rn_rint(type a) { return roundEven(a); }

#define RN_WHOLE(type)                                                          \
    RN_ORDERED(type)                                                            \
    type rn_bitwise_and(type a, type b) { return a & b; }                       \
    type rn_bitwise_or(type a, type b) { return a | b; }                        \
    type rn_bitwise_xor(type a, type b) { return a ^ b; }                       \
    type rn_invert(type a) { return ~a; }                                       \
    type rn_left_shift(type a, type b) { return uint(b) < 32u ? a << b : type(0); }        \
    type rn_right_shift(type a, type b) { return uint(b) < 32u ? a >> b : a >> 31 >> 1; }  \
    type rn_power(type a, type b) {                                             \
        if (b < type(0)) raise_alarm();                                         \
        type result = type(1);                                                  \
        for (uint bits = uint(b); bits != 0u; bits >>= 1, a *= a) {             \
            if ((bits & 1u) != 0u) result *= a;                                 \
        }                                                                       \
        return result;                                                          \
    }

RN_REAL(float)
RN_REAL(double)
RN_WHOLE(int)
RN_WHOLE(uint)

int rn_absolute(int a) { return a < 0 ? -a : a; }
uint rn_absolute(uint a) { return a; }
uint rn_floor_divide(uint a, uint b) { return b == 0u ? 0u : a / b; }
uint rn_remainder(uint a, uint b) { return b == 0u ? 0u : a % b; }
int rn_floor_divide(int a, int b) {
    uint above = uint(rn_absolute(a));
    uint below = uint(rn_absolute(b));
    int quotient = int(rn_floor_divide(above, below));
    return (a < 0) == (b < 0) ? quotient : -quotient - int(rn_remainder(above, below) != 0u);
}
int rn_remainder(int a, int b) { return b == 0 ? 0 : a - b * rn_floor_divide(a, b); }

double rn_divide(double a, double b) { return rn_quotient(a, b); }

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
uint rn_cast_uint(double a) { return is_nan(a) ? 0u : uint(clamp(a, 0.0lf, 4294967295.25lf)); }
