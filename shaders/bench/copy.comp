// One vec4 per thread: the plainest way to move memory, with no edges to test.
#include "../compute/linear.glsl"

layout(local_size_x = $THREADS) in;

layout(std430) restrict readonly buffer From { vec4 from[]; };
layout(std430) restrict writeonly buffer To { vec4 to[]; };
uniform uint from_offset;
uniform uint to_offset;

void main() {
    uint index = rn_group_index() * $THREADS + gl_LocalInvocationID.x;
    to[to_offset + index] = from[from_offset + index];
}
