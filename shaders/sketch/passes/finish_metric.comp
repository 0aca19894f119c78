// Combines the partial results of a metric's reduction into its slot, with a group for each member.
#include "../../compute/words.glsl"
#include "../../compute/doubles.glsl"
#include "../codegen/numbers.glsl"
#define rn_acc double
#include "../../compute/combine.glsl"
#include "../../compute/block.glsl"

layout(local_size_x = 256) in;
layout(std430) restrict readonly buffer rn_partials_block { double rn_partials[]; };
uniform int rn_partial_count;
uniform int rn_slot;
// The cells for a mean, and otherwise 1. It is NaN for a min or max of no cells.
uniform double rn_divisor;
#if $LIVE
layout(std430) restrict readonly buffer rn_alive_block { int rn_alive[]; };
#endif

void main() {
    int thread = int(gl_LocalInvocationID.x);
    double share = rn_neutral();
    for (int index = thread; index < rn_partial_count; index += 256) {
        share = rn_combine(share, rn_partials[rn_member() * rn_partial_count + index]);
    }
    share = rn_block_total(thread, share);
    // Which of 0 and -0 a min or max gives would depend on how ranks group the cells.
    uvec2 words = unpackDouble2x32(share);
    share = packDouble2x32(words == uvec2(0u, 0x80000000u) ? uvec2(0u) : words);
    double divisor = rn_divisor;
#if $LIVE
    int alive = rn_alive[rn_member()];
    divisor = alive == 0 ? packDouble2x32(uvec2(0u, 0x7ff80000u)) : double($MEAN == 1 ? alive : 1);
#endif
    if (thread == 0) rn_fill_slot(rn_slot, rn_quotient(share, divisor));
}
