// For products with few elements and long sums, such as a matrix times a vector. A group takes
// ELEMENTS elements; LANES threads share each sum and add their parts up in shared memory.
// Neighboring threads run along whichever axis of the larger factor is contiguous.
#include "../../compute/linear.glsl"
#include "matmul_inputs.glsl"
#include "matmul_result.glsl"

layout(local_size_x = $THREADS) in;

const int ELEMENTS = $THREADS / $LANES;
shared real parts[$THREADS];

void main() {
    int thread = int(gl_LocalInvocationID.x);
#if $LANES_ADJACENT
    int lane = thread % $LANES;
    int element = thread / $LANES;
    const int lane_spacing = 1;
#else
    int lane = thread / ELEMENTS;
    int element = thread % ELEMENTS;
    const int lane_spacing = ELEMENTS;
#endif
    ivec3 place = place_of(int(rn_group_index()) * ELEMENTS + element, extent.xyz);
    parts[thread] = place.x < extent.x ? sum_of_terms(place, lane, $LANES) : real(0);
    for (int reach = $LANES / 2; reach > 0; reach /= 2) {
        barrier();
        if (lane < reach) parts[thread] += parts[thread + reach * lane_spacing];
    }
    if (lane == 0) store(place, parts[thread]);
}
