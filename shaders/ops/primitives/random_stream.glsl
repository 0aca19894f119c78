// Each element has its own sequence of Philox blocks, so a sampler may take as many as it needs.
// The first is the one that the same cell draws first in a sketch; see sketch/codegen/random.glsl.
#include "../../compute/philox.glsl"

uniform uvec2 seed;
uniform uvec2 moment;

// A sampler accepts at least half of its attempts, so this many never all fail.
const int max_attempts = 100;

uvec4 block_of(int index, int block) { return rn_philox(uvec4(index, block, moment), seed); }

// A multiple of 2^-52 in [0, 1).
double double_from(uint high, uint low) {
    return packDouble2x32(uvec2(high << 20 | low >> 12, 0x3ff00000u | high >> 12)) - 1.0lf;
}

// Two uniform numbers that are never 0 or 1.
dvec2 open_pair(int index, int block) {
    uvec4 words = block_of(index, block);
    const double half_step = 1.0lf / 9007199254740992.0lf;
    precise dvec2 pair = dvec2(double_from(words.x, words.z), double_from(words.y, words.w)) + half_step;
    return pair;
}
