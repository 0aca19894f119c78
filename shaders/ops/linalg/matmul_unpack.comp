// Moves the blocks that matmul.frag drew into the result, one block per thread.
#include "../../compute/linear.glsl"
#include "matmul_result.glsl"
#include "../kernel/quads.glsl"

layout(local_size_x = $THREADS) in;

uniform usampler2DArray row0;
uniform usampler2DArray row1;
uniform usampler2DArray row2;
uniform usampler2DArray row3;
uniform ivec3 blocks;

void main() {
    int texel = int(rn_group_index() * $THREADS + gl_LocalInvocationID.x);
    ivec3 block = place_of(texel, blocks);
    if (block.x >= blocks.x) return;
    int shift = rn_row_shift(row0);
    store_block(block * ivec3(1, 4, 4), fetch_quad(row0, shift, texel),
                fetch_quad(row1, shift, texel), fetch_quad(row2, shift, texel),
                fetch_quad(row3, shift, texel));
}
