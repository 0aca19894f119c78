// One thread per element, with square tiles of both factors staged in shared memory, so that a
// value is fetched once per group instead of once per thread.
#include "matmul_inputs.glsl"
#include "matmul_result.glsl"

layout(local_size_x = $TILE, local_size_y = $TILE) in;

shared number a_tile[$TILE][$TILE];
shared number b_tile[$TILE][$TILE];

void main() {
    ivec3 place = ivec3(gl_GlobalInvocationID.zyx);
    ivec2 local = ivec2(gl_LocalInvocationID.xy);
    // Threads past the edge load the last row or column, and store nothing.
    ivec3 inside = min(place, extent.xyz - 1);
    int a_line = int(a_offset) + offset_of(inside, a_stride);
    int b_line = int(b_offset) + offset_of(inside, b_stride);

    number sum = number(0);
    for (int first = 0; first < extent.w; first += $TILE) {
        ivec2 k = first + local;
        a_tile[local.y][local.x] = k.x < extent.w ? a[a_line + k.x * a_stride.w] : number(0);
        b_tile[local.y][local.x] = k.y < extent.w ? b[b_line + k.y * b_stride.w] : number(0);
        barrier();
        for (int i = 0; i < $TILE; ++i) sum = plus_product(sum, a_tile[local.y][i], b_tile[i][local.x]);
        barrier();
    }
    store(place, sum);
}
