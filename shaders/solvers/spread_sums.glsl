// The sums of spread.comp as complex numbers.
#include "../ops/kernel/int64.glsl"

float sum_at(int word) {
    return rn_as_float(ivec2(words_at(word), words_at(word + 1))) / 4294967296.0 / 268435456.0;
}

vec2 element(int cell) { return total_at(0) * vec2(sum_at(4 * cell), sum_at(4 * cell + 2)); }
