// Integers from low to high, with both ends. Random bits are masked to the width of the range, and
// drawn again if they are past it, so every value is exactly as likely.
#include "random_parameters.glsl"
#include "../kernel/int64.glsl"

// The result's least value, and how far its greatest is above that.
uniform uvec2 least;
uniform uvec2 widest_span;

uint covering_mask(uint word) { return word == 0u ? 0u : ~0u >> (31 - findMSB(word)); }

$RESULT element(int index) {
    uvec2 low = low_of(index);
    uvec2 top = rn_subtract(high_of(index), least);
    if (rn_less(top, rn_subtract(low, least)) || rn_less(widest_span, top)) raise_alarm();
    uvec2 span = rn_subtract(high_of(index), low);
    uvec2 mask = uvec2(span.y == 0u ? covering_mask(span.x) : ~0u, covering_mask(span.y));
    uvec2 draw = uvec2(0);
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        uvec4 words = block_of(index, attempt) & mask.xyxy;
        draw = rn_less(span, words.xy) ? words.zw : words.xy;
        if (!rn_less(span, draw)) break;
    }
    return $RESULT(rn_add(low, draw));
}
