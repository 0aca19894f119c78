// A value's place in the color map, from 0 to 1.
#include "../compute/doubles.glsl"

uniform real half_low;
uniform real half_span;
uniform bool log_scale;

float level_of(real value) {
    if (log_scale) {
        if (value <= real(0)) return 0.0;
        // GLSL has no logarithm of a double.
        int exponent;
        float fraction = float(frexp(value, exponent));
        value = real(log2(fraction) + float(exponent));
    }
    if (half_span == real(0)) return 0.5;
    precise real above_low = value * real(0.5) - half_low;
#ifdef IS_float32
    return clamp(above_low / half_span, 0.0, 1.0);
#else
    return float(clamp(rn_quotient(above_low, half_span), 0.0lf, 1.0lf));
#endif
}
