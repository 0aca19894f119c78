// One cell per thread, or two where they share the words of a half field.
#include "../../compute/linear.glsl"
#include "../codegen/neighbors.glsl"
#include "results.glsl"

layout(local_size_x = $THREADS) in;

void main() {
    int index = $SLOTS * int(rn_group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x);
    if (index >= rn_cells_in_launch()) return;
    rn_start_clock();
    ivec3 first = rn_cell_in_launch(index);
    // This changes nothing, but tells the compiler which half of a word each cell has.
    first.x &= -$SLOTS;
#each SLOT < $SLOTS
    rn_cell = first + ivec3($SLOT, 0, 0);
    $WORK();
    rn_keep_slot_$SLOT();
#end
    rn_put_results(index, first.x);
    rn_report_faults();
}
