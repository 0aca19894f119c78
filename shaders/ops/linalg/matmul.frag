// Each fragment makes a 4x4 block of the product from one texel of each factor per term, and
// writes the block's rows to four render targets.
#include "../kernel/box.glsl"
#include "../kernel/quads.glsl"

uniform usampler2DArray a;
uniform usampler2DArray b;
// The number of batches, and of 4x4 blocks down and across.
uniform ivec3 blocks;
// 1 if a (x) or b (y) differs from batch to batch, otherwise 0.
uniform ivec2 batched;
uniform int width;

layout(location = 0) out uvec4 rows[4 * QUAD_LAYERS];

void main() {
    ivec3 block = place_of(int(gl_FragCoord.y) * width + int(gl_FragCoord.x), blocks);
    if (block.x >= blocks.x) discard;
    ivec2 first = (block.x * batched * blocks.yz + block.yz) * extent.w;
    int a_shift = rn_row_shift(a);
    int b_shift = rn_row_shift(b);

    real4x4 sums = real4x4(0);
    for (int k = 0; k < extent.w; ++k) {
        sums += outerProduct(fetch_quad(b, b_shift, first.y + k),
                             fetch_quad(a, a_shift, first.x + k));
    }
    WRITE_QUAD(rows, 0, sums[0]);
    WRITE_QUAD(rows, 1, sums[1]);
    WRITE_QUAD(rows, 2, sums[2]);
    WRITE_QUAD(rows, 3, sums[3]);
}
