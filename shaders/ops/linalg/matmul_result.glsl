// result = alpha * sum + beta * result. With beta = 0 the old value is not read, as it may be NaN.
#include "../kernel/box.glsl"
#include "../kernel/real.glsl"


uniform uint result_offset;
uniform ivec4 result_stride;
uniform real alpha;
uniform real beta;

#if $RESULT_IN_QUADS
layout(std430) restrict buffer Result { real4 result[]; };

void store_quad(ivec3 place, real4 sums) {
    if (any(greaterThanEqual(place, extent.xyz))) return;
    int at = int(result_offset) + (offset_of(place, result_stride) >> 2);
    real4 value = alpha * sums;
    if (beta != real(0)) value += beta * result[at];
    result[at] = value;
}
#else
layout(std430) restrict buffer Result { real result[]; };

void store(ivec3 place, real sum) {
    if (any(greaterThanEqual(place, extent.xyz))) return;
    int at = int(result_offset) + offset_of(place, result_stride);
    real value = alpha * sum;
    if (beta != real(0)) value += beta * result[at];
    result[at] = value;
}

void store_quad(ivec3 place, real4 sums) {
    store(place, sums.x);
    store(place + ivec3(0, 0, 1), sums.y);
    store(place + ivec3(0, 0, 2), sums.z);
    store(place + ivec3(0, 0, 3), sums.w);
}
#endif

// Column i of `sums` goes to row i of the 4x4 block at `corner`.
void store_block(ivec3 corner, real4x4 sums) {
    store_quad(corner, sums[0]);
    store_quad(corner + ivec3(0, 1, 0), sums[1]);
    store_quad(corner + ivec3(0, 2, 0), sums[2]);
    store_quad(corner + ivec3(0, 3, 0), sums[3]);
}
