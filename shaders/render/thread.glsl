#include "../compute/linear.glsl"

layout(local_size_x = 64) in;

uint thread_index() {
    return rn_group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
}

uvec3 unflatten(uint index, uvec3 size) {
    uint line = index / size.x;
    return uvec3(index - line * size.x, line % size.y, line / size.y);
}
