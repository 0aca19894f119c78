// Converts to float64, which holds every value of the 32-bit types.
#include "../compute/linear.glsl"

layout(local_size_x = THREADS) in;

layout(std430) restrict readonly buffer From { ELEMENT from[]; };
layout(std430) restrict writeonly buffer To { double to[]; };
uniform uint from_skew;
uniform uint to_skew;
uniform uint count;

void main() {
    uint index = rn_group_index() * THREADS + gl_LocalInvocationID.x;
    if (index < count) to[to_skew + index] = double(from[from_skew + index]);
}
