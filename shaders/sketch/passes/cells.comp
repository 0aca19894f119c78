// One cell per thread, or two where they share the words of a half field.
#include "../../compute/linear.glsl"
#include "../codegen/neighbors.glsl"
#include "results.glsl"

layout(local_size_x = $THREADS) in;

void rn_work_on(ivec3 at) {
    rn_cell = at;
#if $SPLITS
    // A wide stencil spends most of its time on edge rules and on noting faults. Away from the
    // edges a copy of the code does without both, and the careful copy runs if a read strayed.
    const ivec3 margin = rn_radius * ivec3(1, $RANK > 1, $RANK > 2);
    bool is_inside = all(lessThan(uvec3(at - margin), uvec3(rn_grid - 2 * margin)));
    if (is_inside) {
        rn_hurries = true;
        $WORK();
    }
    rn_hurries = false;
    if (!is_inside || rn_has_strayed)
#endif
    {
        $WORK();
    }
}

void main() {
    int index = $SLOTS * int(rn_group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x);
    if (index >= rn_cells_in_launch()) return;
    rn_start_clock();
    ivec3 first = rn_cell_in_launch(index);
#each SLOT < $SLOTS
    rn_work_on(first + ivec3($SLOT, 0, 0));
    rn_keep_results($SLOT);
#end
    rn_put_results(index, first.x);
    rn_report_faults();
}
