// Calls the kernel's run_group() with a group number that continues across launches.
#include "../../compute/linear.glsl"

layout(local_size_x = 256) in;
const int threads = 256;

uniform int rn_first_group;
uniform int rn_end_group;

void run_group(int group, int thread);

void main() {
    int group = rn_first_group + int(rn_group_index());
    if (group < rn_end_group) run_group(group, int(gl_LocalInvocationID.x));
}
