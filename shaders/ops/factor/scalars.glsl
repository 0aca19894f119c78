// Arithmetic on `number`, the element type, which is `real` or a complex pair of reals.
#include "../../compute/doubles.glsl"

#define real $REAL
#define number $NUMBER

#if $DOUBLE
uint high_word(real x) { return unpackDouble2x32(x).y; }
bool is_nan(real x) {
    uvec2 words = unpackDouble2x32(x);
    return ((words.y << 1) | min(words.x, 1u)) > 0xffe00000u;
}
// The power of two that brings a magnitude near 1. It and its reciprocal are normal numbers.
real unit_scale(real size) {
    return packDouble2x32(uvec2(0, clamp(2046 - int((high_word(size) << 1) >> 21), 1, 2045) << 20));
}
real reciprocal(real x) { return rn_quotient(real(1), x); }
real root(real x) { return rn_root(x); }
#else
uint high_word(real x) { return floatBitsToUint(x); }
bool is_nan(real x) { return (high_word(x) << 1) > 0xff000000u; }
real unit_scale(real size) {
    return intBitsToFloat(clamp(254 - int((high_word(size) << 1) >> 24), 1, 253) << 23);
}
real reciprocal(real x) { return 1.0 / x; }
// A step of Newton's method corrects the driver's approximate root.
real root(real x) {
    precise real rough = sqrt(x);
    precise real better = fma(fma(-rough, rough, x), 0.5 / rough, rough);
    return is_nan(better) ? rough : better;
}
#endif

bool is_zero(real x) { return !is_nan(x) && x == real(0); }

#if $COMPLEX
number from_real(real x) { return number(x, 0); }
real real_part(number z) { return z.x; }
real imaginary_part(number z) { return z.y; }
number conjugate(number z) { return number(z.x, -z.y); }
number times(number a, number b) { return number(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
bool is_zero(number z) { return is_zero(z.x) && is_zero(z.y); }
// LAPACK's measure of a pivot, which is within a factor of 1.5 of the magnitude.
real size_of(number z) { return abs(z.x) + abs(z.y); }
#else
number from_real(real x) { return x; }
real real_part(number x) { return x; }
real imaginary_part(number x) { return real(0); }
number conjugate(number x) { return x; }
number times(number a, number b) { return a * b; }
real size_of(number x) { return abs(x); }
#endif

// A reflector whose tau is 0 is the identity, even on a column that holds a NaN.
number times_tau(number tau, number x) { return is_zero(tau) ? number(0) : times(tau, x); }

// A number that is prepared for dividing many others. It is scaled to near 1, so that neither its
// square nor its reciprocal leaves the range.
struct Divisor {
    real scale;
    number scaled;
    real denominator;
    real inverse;
};

// Correcting by the remainder makes x / x exactly 1, so that equal rows cancel exactly.
real corrected_quotient(real x, Divisor by) {
    precise real rough = x * by.inverse;
    precise real better = fma(fma(-rough, by.denominator, x), by.inverse, rough);
    return is_nan(better) ? rough : better;
}

Divisor divisor(number x) {
    real scale = unit_scale(size_of(x));
    precise number scaled = x * scale;
#if $COMPLEX
    precise real denominator = scaled.x * scaled.x + scaled.y * scaled.y;
#else
    real denominator = scaled;
#endif
    return Divisor(scale, scaled, denominator, reciprocal(denominator));
}

number divided(number x, Divisor by) {
    precise number a = x * by.scale;
#if $COMPLEX
    number b = by.scaled;
    // An infinite real divisor gives 0, as it does among reals.
    precise number product = is_zero(b.y) && by.inverse == real(0)
                                 ? a
                                 : number(a.x * b.x + a.y * b.y, a.y * b.x - a.x * b.y);
    return number(corrected_quotient(product.x, by), corrected_quotient(product.y, by));
#else
    return corrected_quotient(a, by);
#endif
}
