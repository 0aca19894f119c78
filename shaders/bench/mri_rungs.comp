// MRI's F^H d with one voxel a thread, in three slower forms than solvers/fourier_sum.comp. RUNG 0
// sums in memory, 1 sums in a register, and 2 also loads the samples into shared memory, a tile at
// a time.
#include "../compute/linear.glsl"

layout(local_size_x = 256) in;

layout(std430) readonly buffer Places { float k[]; };
layout(std430) readonly buffer Samples { vec2 data[]; };
// `volatile` stops the compiler from keeping rung 0's sum in a register.
#if $RUNG == 0
layout(std430) volatile buffer Sums { vec2 sums[]; };
#else
layout(std430) buffer Sums { vec2 sums[]; };
#endif

uniform int side;
uniform int first;
uniform int end;

shared vec4 held_k[256];
shared vec2 held_data[256];

vec3 k_of(int at) { return vec3(k[3 * at], k[3 * at + 1], k[3 * at + 2]); }

vec2 term(vec3 frequency, vec2 value, vec3 place) {
    float angle = dot(frequency, place);
    return cos(angle) * value + sin(angle) * vec2(-value.y, value.x);
}

void main() {
    int thread = int(gl_LocalInvocationID.x);
    int voxel = int(rn_group_index()) * 256 + thread;
    bool inside = voxel < side * side * side;
    vec3 place = 6.28318531 / float(side) * vec3(ivec3(voxel % side, voxel / side % side, voxel / side / side) - side / 2);
    vec2 sum = vec2(0.0);
#if $RUNG == 0
    for (int at = first; inside && at < end; ++at) sums[voxel] += term(k_of(at), data[at], place);
#elif $RUNG == 1
    for (int at = first; at < end; ++at) sum += term(k_of(at), data[at], place);
#else
    for (int tile = first; tile < end; tile += 256) {
        barrier();
        held_k[thread].xyz = k_of(min(tile + thread, end - 1));
        held_data[thread] = tile + thread < end ? data[tile + thread] : vec2(0.0);
        barrier();
        for (int at = 0; at < 256; ++at) sum += term(held_k[at].xyz, held_data[at], place);
    }
#endif
    if (inside) sums[voxel] += sum;
}
