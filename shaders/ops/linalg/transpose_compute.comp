// One thread per element, in the order of the result.
#include "../../compute/linear.glsl"
#include "transpose_arrays.glsl"

layout(local_size_x = $THREADS) in;

void main() {
    int element = int(rn_group_index() * $THREADS + gl_LocalInvocationID.x);
    ivec3 place = place_of(element, extent.xzy).xzy;
    if (inside(place)) store(place, load(place));
}
