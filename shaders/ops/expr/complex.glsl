// The short functions of expressions on complex numbers.

// As in NumPy, complex numbers are ordered by their real parts, and then by their imaginary parts.
// A product fuses the same terms as NumPy's does on a processor that has fma.
#define RN_COMPLEX(type)                                                                       \
    RN_ARITHMETIC(type)                                                                        \
    type rn_multiply(type a, type b) {                                                         \
        precise type c = fma(a.xx, b, a.y * type(-b.y, b.x));                                  \
        return c;                                                                              \
    }                                                                                          \
    bool rn_less(type a, type b) {                                                             \
        return !is_nan(a) && !is_nan(b) && (is_level(a.x, b.x) ? is_below(a.y, b.y) : is_below(a.x, b.x)); \
    }                                                                                          \
    bool rn_less_equal(type a, type b) { return rn_less(a, b) || rn_equal(a, b); }             \
    bool rn_isfinite(type z) { return rn_is_finite(z); }                                       \
    bool rn_isinf(type z) { return rn_isinf(z.x) || rn_isinf(z.y); }                           \
    type rn_negative(type z) { return type(rn_negative(z.x), rn_negative(z.y)); }              \
    type rn_conj(type z) { return conjugate(z); }                                              \
    type rn_rint(type z) { return type(rn_rint(z.x), rn_rint(z.y)); }                          \
    RN_CHOICES(type)

RN_COMPLEX(vec2)
RN_COMPLEX(dvec2)

#include "complex_math.glsl"
