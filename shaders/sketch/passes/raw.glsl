// What raw compute and fragment passes share. Each field is bound whole.
#include "../codegen/outputs.glsl"

// Neighbours are found from the grid's corner, since the thread's own cell may lie outside it.
#each NEARBY
#if !$ARRAY
$TYPE rn_near_$NAME(ivec3 offset) { return rn_seek_item_$NAME(rn_cell + offset, 0); }
#endif
#end

void rn_run_thread(ivec3 at) {
    rn_start_clock();
    rn_cell = at;
    rn_update_cell();
    if (rn_in_grid()) {
#each OUTPUT
        rn_store_$NAME(rn_flatten(rn_cell, rn_grid), rn_next_$NAME);
#end
    }
    rn_report_faults();
}
