// A draw has no state: it is a function of the seed, element, draw number, step and pass.
#include "../compute/philox.glsl"

uniform uvec2 rn_seed;
// The pass's number, above the 20 bits that count its runs within a step.
uniform uint rn_stream;

uint rn_draws;
// In pair(), one more than the other element's index.
uint rn_partner = 0u;

// In [0, 1), on a grid of 2^-24.
float rn_uniform() {
    uvec4 counter = uvec4(rn_flatten(rn_cell, rn_grid), rn_draws >> 2, rn_step,
                          rn_stream | uint(rn_visit));
    uint word = rn_pick(rn_philox(counter, rn_seed ^ uvec2(0u, rn_partner)), int(rn_draws++));
    return float(word >> 8) * (1.0 / 16777216.0);
}

// Box-Muller, from two draws. GLSL's log may come out just above 0 near 1.
float rn_normal() {
    precise float spread = sqrt(max(0.0, -2.0 * log(1.0 - rn_uniform())));
    precise float normal = spread * cos(6.28318530718 * (rn_uniform() - 0.5));
    return normal;
}
