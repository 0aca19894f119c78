// Element i is what the first draw of cell i gives in a sketch; see sketch/random.glsl.
#include "../compute/philox.glsl"
#include "math.glsl"

uniform uvec2 seed;
uniform uvec2 moment;

// 24 bits from one word, or 52 from two.
float float_from(uint word) { return float(word >> 8) * (1.0 / 16777216.0); }
double double_from(uint high, uint low) {
    return packDouble2x32(uvec2(high << 20 | low >> 12, 0x3ff00000u | high >> 12)) - 1.0lf;
}

$RESULT element(int index) {
    uvec4 words = rn_philox(uvec4(index, 0, moment), seed);
#if $DOUBLE
    dvec2 draws = dvec2(double_from(words.x, words.z), double_from(words.y, words.w));
#else
    vec2 draws = vec2(float_from(words.x), float_from(words.y));
#endif
#if $NORMAL
    precise $RESULT angle = $RESULT(6.283185307179586lf) * (draws.y - 0.5);
    precise $RESULT normal = rn_sqrt(-2.0 * rn_log(1.0 - draws.x)) * rn_cos(angle);
    return normal;
#else
    return draws.x;
#endif
}
