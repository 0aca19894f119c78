// A draw has no state: it is a function of the seed, element, draw number, step and pass.
#include "../../compute/philox.glsl"

#if $VARYINGSEED
uvec2 rn_seed = $SEED;
#else
uniform uvec2 rn_seed;
#endif
// The pass's number, above the 20 bits that count its runs within a step.
uint rn_stream;

uint rn_draws;
// In pair(), the other element's index plus 1, so that each pair has its own draws; otherwise 0.
uint rn_partner = 0u;

uvec2 rn_draw() {
    uvec4 counter = uvec4(rn_flatten(rn_user_cell, rn_grid), rn_draws >> 2, rn_step,
                          rn_stream | uint(rn_visit));
#if $LONGGRID
    // The bits of the cell's index above 32 go into the far end of the draw's number.
    uint high, low;
    umulExtended(uint(rn_cell[rn_row_axis]), uint($ROWCELLCOUNT), high, low);
    counter.y ^= bitfieldReverse(high + uint(counter.x < low));
#endif
    return rn_draw_bits(rn_philox(counter, rn_seed ^ uvec2(0u, rn_partner)), int(rn_draws++));
}

float rn_uniform() { return rn_uniform_from(rn_draw()); }

// Box-Muller, from two draws. GLSL's log may come out just above 0 near 1.
float rn_normal() {
    precise float spread = sqrt(max(0.0, -2.0 * log(rn_complement_from(rn_draw()))));
    precise float normal = spread * cos(6.28318530718 * (rn_turn_from(rn_draw().x) - 0.5));
    return normal;
}
