// One thread per element of the product, straight from memory.
#include "../../compute/linear.glsl"
#include "matmul_inputs.glsl"
#include "matmul_result.glsl"

layout(local_size_x = $THREADS) in;

void main() {
    ivec3 place = place_of(int(rn_group_index() * $THREADS + gl_LocalInvocationID.x), extent.xyz);
    if (place.x < extent.x) store(place, sum_of_terms(place, 0, 1));
}
