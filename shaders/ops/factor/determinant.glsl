// The determinant from the diagonal of U and the pivots; or by PART, its sign or the logarithm of
// its magnitude. The product is kept as a complex double near 1 times a power of two, so it cannot
// overflow on the way.
#include "../../compute/double_math.glsl"

uniform int size;

#if $COMPLEX
#define widened(x) dvec2(x)
#else
#define widened(x) dvec2(x, 0)
#endif

// Moves the exponent of a finite number that is not 0 into `power`.
dvec2 normalized(dvec2 z, inout int power) {
    uint high = unpackDouble2x32(max(abs(z.x), abs(z.y))).y;
    int exponent = clamp(int((high << 1) >> 21) - 1023, -1022, 1022);
    power += exponent;
    return z * rn_two_to(-exponent);
}

$RESULT element(int matrix) {
    dvec2 product = dvec2(1, 0);
    int power = 0;
    bool is_singular = false;
    bool is_negative = false;
    for (int row = 0; row < size; ++row) {
        dvec2 entry = widened(diagonal_at(matrix * size + row));
        is_singular = is_singular || !is_nonzero(entry);
        is_negative = is_negative != (pivots_at(matrix * size + row) != row);
        entry = normalized(entry, power);
#if $COMPLEX
        product = normalized(times(product, entry), power);
#else
        is_negative = is_negative != (!is_nan(entry.x) && entry.x < 0.0lf);
        product = normalized(dvec2(product.x * abs(entry.x), 0), power);
#endif
    }
    double magnitude = $COMPLEX == 1 ? rn_sqrt(dot(product, product)) : product.x;
    double flip = is_negative ? -1.0lf : 1.0lf;
#if $PART == 0
    power = clamp(power, -2040, 2040);
    precise dvec2 value = flip * product * rn_two_to(power / 2) * rn_two_to(power - power / 2);
    return $RESULT(is_singular ? dvec2(0) : value);
#elif $PART == 1
    dvec2 unit = dvec2(rn_quotient(product.x, magnitude), rn_quotient(product.y, magnitude));
    return $RESULT(is_singular ? dvec2(0) : flip * ($COMPLEX == 1 ? unit : dvec2(1, 0)));
#else
    double log_of_two = rn_from_words(0x3fe62e42u, 0xfefa39efu);
    return $RESULT(is_singular ? -rn_infinity() : rn_log(magnitude) + double(power) * log_of_two);
#endif
}
