// For products with few elements and long sums, such as a matrix times a vector. Each sum is shared
// by `lanes` threads of a group, which add their parts up in shared memory. Neighboring threads run
// along whichever axis of the larger factor is contiguous: the terms, or the elements.
#include "../../compute/linear.glsl"
#include "matmul_inputs.glsl"
#include "matmul_result.glsl"

layout(local_size_x = $THREADS) in;

// A power of two.
uniform int lanes;
uniform bool lanes_adjacent;

shared number parts[$THREADS];

void main() {
    int thread = int(gl_LocalInvocationID.x);
    int elements = $THREADS >> findLSB(lanes);
    int lane = lanes_adjacent ? thread & (lanes - 1) : thread >> findLSB(elements);
    int element = lanes_adjacent ? thread >> findLSB(lanes) : thread & (elements - 1);
    int lane_spacing = lanes_adjacent ? 1 : elements;

    ivec3 place = place_of(int(rn_group_index()) * elements + element, extent.xyz);
    parts[thread] = place.x < extent.x ? sum_of_terms(place, lane, lanes) : number(0);
    for (int reach = lanes / 2; reach > 0; reach /= 2) {
        barrier();
        if (lane < reach) parts[thread] = plus(parts[thread], parts[thread + reach * lane_spacing]);
    }
    if (lane == 0) store(place, parts[thread]);
}
