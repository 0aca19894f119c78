// One cell per thread.
#include "../../compute/linear.glsl"
#include "../codegen/neighbors.glsl"
#include "../codegen/outputs.glsl"

layout(local_size_x = $THREADS) in;

void main() {
    int index = int(rn_group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x);
    if (index >= rn_cells_in_launch()) return;
    rn_start_clock();
    rn_cell = rn_cell_in_launch(index);
    $WORK();
#each OUTPUT
    rn_store_$NAME(index, rn_next_$NAME);
#end
    rn_report_faults();
}
