// A value's place in the color map, from 0 to 1.
#include "../compute/doubles.glsl"

uniform real half_low;
uniform real half_span;
uniform bool log_scale;

// Values beyond the range go at most `beyond` past the ends.
float level_of(real value, float beyond) {
    if (log_scale) {
        if (value <= real(0)) return -min(beyond, 1.0);
        // GLSL has no logarithm of a double.
        int exponent;
        float fraction = float(frexp(value, exponent));
        value = real(log2(fraction) + float(exponent));
    }
    if (half_span == real(0)) return 0.5;
    precise real above_low = value * real(0.5) - half_low;
#ifdef IS_float32
    return clamp(above_low / half_span, -beyond, 1.0 + beyond);
#else
    return float(clamp(rn_quotient(above_low, half_span), double(-beyond), double(1.0 + beyond)));
#endif
}

float level_of(real value) {
    return level_of(value, 0.0);
}
