// Element i is what the first draw of cell i gives in a sketch; see sketch/codegen/random.glsl.
#include "../../compute/philox.glsl"
#include "../kernel/math.glsl"

uniform uvec2 seed;
uniform uvec2 moment;

// 52 bits from two words.
double double_from(uint high, uint low) {
    return packDouble2x32(uvec2(high << 20 | low >> 12, 0x3ff00000u | high >> 12)) - 1.0lf;
}

$RESULT element(int index) {
    uvec4 words = rn_philox(uvec4(index, 0, moment), seed);
#if $DOUBLE
    double draw = double_from(words.x, words.z);
    double complement = 1.0lf - draw;
    double turn = double_from(words.y, words.w);
#else
    float draw = rn_uniform_from(rn_draw_bits(words, 0));
    float complement = rn_complement_from(rn_draw_bits(words, 0));
    float turn = rn_turn_from(words.y);
#endif
#if $NORMAL
    precise $RESULT angle = $RESULT(6.283185307179586lf) * (turn - 0.5);
    precise $RESULT normal = rn_sqrt(-2.0 * rn_log(complement)) * rn_cos(angle);
    return normal;
#else
    return draw;
#endif
}
