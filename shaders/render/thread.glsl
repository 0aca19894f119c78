#include "../compute/linear.glsl"

layout(local_size_x = 64) in;

uint thread_index() {
    return rn_group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
}
