// result = alpha * sum + beta * result. With beta = 0 the old value is not read, as it may be NaN.
#include "../kernel/box.glsl"
#include "matmul_numbers.glsl"

uniform uint result_offset;
uniform ivec4 result_stride;
uniform scale alpha;
uniform scale beta;

#if $RESULT_IN_QUADS
layout(std430) restrict buffer Result { number4 result[]; };

void store_quad(ivec3 place, number4 sums) {
    if (any(greaterThanEqual(place, extent.xyz))) return;
    int at = int(result_offset) + (offset_of(place, result_stride) >> 2);
    number4 value = part(alpha) * sums;
    if (beta != scale(0)) value += part(beta) * result[at];
    result[at] = value;
}
#else
layout(std430) restrict buffer Result { number result[]; };

void store(ivec3 place, number sum) {
    if (any(greaterThanEqual(place, extent.xyz))) return;
    int at = int(result_offset) + offset_of(place, result_stride);
    number value = scaled(alpha, sum);
    if (beta != scale(0)) value = plus(value, scaled(beta, result[at]));
    result[at] = value;
}

void store_quad(ivec3 place, number4 sums) {
    store(place, ITEM(sums, 0));
    store(place + ivec3(0, 0, 1), ITEM(sums, 1));
    store(place + ivec3(0, 0, 2), ITEM(sums, 2));
    store(place + ivec3(0, 0, 3), ITEM(sums, 3));
}
#endif

// Stores the four rows of the 4x4 block at `corner`.
void store_block(ivec3 corner, number4 first, number4 second, number4 third, number4 fourth) {
    store_quad(corner, first);
    store_quad(corner + ivec3(0, 1, 0), second);
    store_quad(corner + ivec3(0, 2, 0), third);
    store_quad(corner + ivec3(0, 3, 0), fourth);
}
