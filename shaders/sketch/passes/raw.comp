// Runs the user's main() in groups of the user's size. A large grid takes several dispatches.
#include "raw.glsl"

uniform uvec3 rn_first_thread;
uniform uvec3 rn_first_group;
uniform uvec3 rn_group_count;

void main() {
    rn_run_thread(ivec3(gl_GlobalInvocationID + rn_first_thread));
}
