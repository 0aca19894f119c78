// Element i is what the first draw of cell i gives in a sketch; see sketch/codegen/random.glsl.
#include "random_stream.glsl"
#include "../kernel/math.glsl"

$RESULT element(int index) {
    uvec4 words = block_of(index, 0);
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
