// The two factors, read an element at a time.
#include "../kernel/box.glsl"
#include "../kernel/real.glsl"

layout(std430) restrict readonly buffer A { real a[]; };
layout(std430) restrict readonly buffer B { real b[]; };
uniform uint a_offset;
uniform uint b_offset;
uniform ivec4 a_stride;
uniform ivec4 b_stride;

// Adds up the terms first, first + step, ... of one element of the product.
real sum_of_terms(ivec3 place, int first, int step) {
    int a_line = int(a_offset) + offset_of(place, a_stride);
    int b_line = int(b_offset) + offset_of(place, b_stride);
    real sum = real(0);
    for (int k = first; k < extent.w; k += step) {
        sum += ($ADDS_UP_B == 1 ? real(1) : a[a_line + k * a_stride.w]) * b[b_line + k * b_stride.w];
    }
    return sum;
}
