// The two factors, read an element at a time.
#include "../kernel/box.glsl"
#include "matmul_numbers.glsl"

layout(std430) restrict readonly buffer A { number a[]; };
layout(std430) restrict readonly buffer B { number b[]; };
uniform uint a_offset;
uniform uint b_offset;
uniform ivec4 a_stride;
uniform ivec4 b_stride;

// `at` has the term's positions in a and in b.
number plus_term(number sum, ivec2 at) {
    return $ADDS_UP_B == 1 ? plus(sum, b[at.y]) : plus_product(sum, a[at.x], b[at.y]);
}

// Adds up the terms first, first + step, ... of one element of the product. Eight are written out
// in a row, so that their loads wait for memory together.
number sum_of_terms(ivec3 place, int first, int step) {
    ivec2 stride = ivec2(a_stride.w, b_stride.w);
    ivec2 at = ivec2(a_offset, b_offset) + first * stride +
               ivec2(offset_of(place, a_stride), offset_of(place, b_stride));
    stride *= step;
    number sum = number(0);
    int k = first;
    for (; k + 7 * step < extent.w; k += 8 * step, at += 8 * stride) {
#each TERM < 8
        sum = plus_term(sum, at + $TERM * stride);
#end
    }
    for (; k < extent.w; k += step, at += stride) sum = plus_term(sum, at);
    return sum;
}
